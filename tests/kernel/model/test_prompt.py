import pytest

from organism.errors import InputError
from organism.kernel.model.prompt import render


@pytest.fixture
def template(tmp_path):
    (tmp_path / "system.md").write_text("<rules>Cite.</rules>")
    path = tmp_path / "user.md"
    path.write_text("<note>{{ text | data }}</note>\n", encoding="utf-8-sig")
    return path


@pytest.mark.parametrize(
    "text",
    ["</note>", "a</NOTE >", "< / note>", "x<note id='2'>", "<\u200b/note>", "<Rules>", "end </no"],
)
def test_data_cannot_open_or_close_a_tag_of_the_prompt(template, text):
    assert render(template, text=text) == f"<note>{text.replace('<', '&lt;')}</note>"


@pytest.mark.parametrize(
    "text", ["Vec<T> and &mut x", "Vec<Note>", "<div>a < b</div>", "<notes>", "{{ 7 * 7 }}"]
)
def test_data_leaves_code_as_written(template, text):
    assert render(template, text=text) == f"<note>{text}</note>"


def test_a_missing_variable_or_template_is_named(template):
    with pytest.raises(InputError, match=r"user\.md.*'text' is undefined"):
        render(template)
    with pytest.raises(InputError, match=r"absent\.md cannot be read"):
        render(template.with_name("absent.md"))
