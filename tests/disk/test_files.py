from organism.disk.files import write_atomic, write_keeping


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "a.md").touch(0o600)
    write_atomic(tmp_path / "a.md", "new")
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600]


def test_each_replaced_text_is_kept_once(tmp_path):
    for text in ("one", "two", "two", "one", "three"):
        write_keeping(tmp_path / "a.md", text, tmp_path / "earlier")
    assert sorted(path.read_text() for path in tmp_path.glob("earlier/*")) == ["one", "two"]
