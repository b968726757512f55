import json

import pytest


@pytest.mark.parametrize(
    ("args", "problem"),
    [(["--size", "3"], ""), (["--size", "big"], "--size"), (["--sise", "3"], "--sise")],
)
def test_check_validates_a_compositions_arguments(brain, shop, args, problem):
    shop.conductor("job", fields="topic: Annotated[str, Positional]\nsize: int = 1")
    shop.register(f'[compositions.big]\nverb = "job"\nsummary = "Big"\nargs = {json.dumps(args)}')
    found = [each for each in brain("check", "--json").json["problems"] if each["agent"] == "big"]
    assert [problem in each["message"] for each in found] == ([True] if problem else [])
