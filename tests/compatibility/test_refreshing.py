"""An article that a release wrote notices that its notes have changed."""


def test_an_article_of_the_first_release_is_refreshed(brain, kept, tmp_path):
    kept("0.1.0")
    brain("ingest")
    file = tmp_path / "workspace" / "articles" / "tidal-range.md"
    assert brain("vitals", file, "--json").json["verdict"] == "GREEN"
    note = next(tmp_path.glob("notes/**/tidal-range.md"))
    note.write_text(note.read_text().replace("exceeds ten metres", "exceeds twelve metres"))
    reasons = brain("vitals", "--json").json["reasons"]
    assert ["twelve" in r["message"] for r in reasons if r["check"] == "sources"] == [True]
    brain("write", "--refresh", file)
    assert brain("resume", "--answer", "yes", "--json").json["verdict"] == "GREEN"
    assert "exceeds twelve metres" in file.read_text()
