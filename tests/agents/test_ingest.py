def test_ingest_reports_what_changed_and_what_it_skipped(brain, tmp_path):
    (tmp_path / "otters.md").write_text("# Otters\n\nThey swim.")
    (tmp_path / "paper.pdf").write_bytes(b"%PDF")
    first = brain("ingest", tmp_path, "--no-embed", "--json").json
    assert (first["status"], first["added"], first["passages"]) == ("done", 1, 1)
    assert [file["path"] for file in first["skipped"]] == [str(tmp_path / "paper.pdf")]
    again = brain("ingest")
    assert again.code == 0
    assert "1 unchanged" in again.out
    assert "paper.pdf" in again.out
    assert "Reading notes" not in again.err


def test_topic_and_privacy_flags_reach_the_passages(brain, tmp_path):
    (tmp_path / "otters.md").write_text("Otters swim.")
    for flag, public in (("--public", True), ("--no-public", False)):
        brain("ingest", tmp_path, "--topic", "Wildlife", flag)
        [passage] = brain("retrieval", "otters", "--json").json["passages"]
        assert (passage["topic"], passage["public"]) == ("Wildlife", public)


def test_nothing_to_ingest_is_bad_usage(brain, tmp_path):
    assert brain("ingest").code == 2
    missing = brain("ingest", tmp_path / "nowhere")
    assert missing.code == 2
    assert "nowhere" in missing.err


def test_folders_can_be_listed_and_forgotten(brain, tmp_path):
    (tmp_path / "sea").mkdir()
    (tmp_path / "sea/otters.md").write_text("Otters swim.")
    brain("ingest", tmp_path, "--public")
    assert f"{tmp_path}: 1 note, public" in brain("ingest", "--list").out
    assert "exclude" in brain("ingest", "--forget", tmp_path / "sea").err
    assert brain("ingest", tmp_path, "--list").code == 2
    forgotten = brain("ingest", "--forget", tmp_path, "--json").json
    assert (forgotten["removed"], forgotten["folders"]) == (1, [])
    assert brain("ingest", "--forget", tmp_path).code == 2
    assert (tmp_path / "sea/otters.md").exists()
