import os
import shutil
from pathlib import Path

import pytest

from organism.errors import InputError

EXAMPLES = Path(__file__).parents[3] / "examples" / "notes"


@pytest.fixture
def examples(memory):
    memory.ingest([EXAMPLES])
    return memory


def test_questions_find_the_note_that_answers_them(examples):
    for query, source in {
        "what is a neap tide?": "tides/spring-and-neap-tides.md",
        "a beginner's guide to eviction": "caching/eviction-policies.md",
        "Understanding the basics of eviction": "caching/eviction-policies.md",
        "demystifying eviction in a nutshell": "caching/eviction-policies.md",
        "eviction": "caching/eviction-policies.md",
        "how does grind size matter?": "coffee/grind-size.md",
        "neap tides zzqx": "tides/spring-and-neap-tides.md",
    }.items():
        search = examples.search(query, k=1)
        assert (search.found, search.passages[0].source) == (True, source), query


def test_a_shared_word_is_not_coverage(examples):
    for query in ("spring cleaning", "how to water a cactus", "best size of bicycle frame"):
        search = examples.search(query)
        assert (search.found, bool(search.passages)) == (False, True), query
    assert examples.search("quasars").notice == "In no note: quasars."


def test_any_text_is_a_query(memory, notes, save):
    save("a.md", "C++ has templates.")
    save("b.md", "C has macros.")
    memory.ingest([notes])
    assert [passage.source for passage in memory.search("C++").passages] == ["a.md"]
    for query in ('"', "a AND (", "body:x*", "NEAR(", "", "\0", "\udcff", "the", "x " * 50_000):
        assert not memory.search(query).found


def test_a_topic_or_a_path_narrows_the_search(examples):
    def topics(**scope):
        return {passage.topic for passage in examples.search("water", k=50, **scope).passages}

    assert topics() >= {"coffee", "tides"}
    assert topics(topic="TIDES") == topics(within=EXAMPLES / "tides") == {"tides"}
    assert topics(within=EXAMPLES / "tide") == set()
    with pytest.raises(InputError, match="caching, coffee, tides"):
        topics(topic="tea")


def test_each_note_is_searched_in_its_own_language(memory, notes, save):
    save("en.md", "The otters were swimming in the river.")
    save("es.md", "Las nutrias nadaban en el río con sus crías.")
    save("zh.md", "水獭每天早上在河里游泳捕鱼。")
    memory.ingest([notes])
    for query, source in {"swims": "en", "nadar": "es", "游泳": "zh", "鱼": "zh"}.items():
        search = memory.search(query)
        assert (search.found, search.passages[0].source) == (True, f"{source}.md"), query


def test_chinese_words_in_another_order_are_found(memory, notes, save):
    save("zh.md", "水獭每天早上在河里游泳捕鱼。")
    memory.ingest([notes])
    assert memory.search("水獭捕鱼").found
    assert not memory.search("早上股票行情").found


def test_a_hit_is_stale_only_when_its_note_says_something_else(memory, notes, save):
    for name in ("edited", "deleted", "touched"):
        save(f"{name}.md", "Otters swim.")
    memory.ingest([notes])
    before = (notes / "edited.md").stat()
    os.utime(save("edited.md", "Otters dive."), ns=(before.st_atime_ns, before.st_mtime_ns))
    (notes / "deleted.md").unlink()
    (notes / "touched.md").touch()
    stale = {passage.source for passage in memory.search("otters").passages if passage.stale}
    assert stale == {"edited.md", "deleted.md"}


def test_ids_survive_a_rebuild_and_an_edit_elsewhere(memory, home, notes, save):
    save("a.md", "# A\n\nHerons wade.\n\n## B\n\nOtters swim.")
    memory.ingest([notes])
    before = memory.search("otters").passages[0]
    memory.close()
    shutil.rmtree(home.index)
    save("a.md", "# A\n\nHerons wade.\nThey fish.\n\n## B\n\nOtters swim.")
    memory.ingest([notes])
    after = memory.search("otters").passages[0]
    assert (after.id, after.lines) == (before.id, (8, 8))


def test_a_stale_hit_has_nothing_to_quote(memory, notes, save):
    save("a.md", "Otters swim.")
    memory.ingest([notes])
    save("a.md", "Otters never swim.")
    (hit,) = memory.search("otters").passages
    assert (hit.stale, hit.text, hit.excerpt) == (True, "", "")


def test_one_unknown_word_leaves_the_others_matching(memory, notes, save):
    save("a.md", "# Otters\n\nThey keep a holt beside the estuary.")
    memory.ingest([notes])
    for query, found in {"otters zzqx": True, "holt estaury": True, "holt zzqx": False}.items():
        search = memory.search(query)
        assert (search.found, search.passages[0].source) == (found, "a.md"), query


def test_common_words_said_in_passing_are_not_a_subject(memory, notes, save):
    filler = " ".join(f"item{number}" for number in range(60))
    save("a.md", f"Some use it for machine learning in Tromsø. {filler}")
    for number in range(4):
        save(f"m{number}.md", "It runs on your machine.")
        save(f"l{number}.md", "You will learn it.")
    memory.ingest([notes])
    assert not memory.search("machine learning").found
    assert memory.search("Tromsø").found


def test_words_close_together_outrank_the_same_words_apart(memory, notes, save):
    save("1.md", "Tide tables list height, time, date, port and spring.")
    save("2.md", "Tables list height, time, date, port and spring tide.")
    memory.ingest([notes])
    assert memory.search("spring tide").passages[0].source == "2.md"
    assert memory.search("tide tables").passages[0].source == "1.md"


def test_how_a_thing_works_asks_about_the_thing(memory, notes, save):
    save("a.md", "# Backlinking\n\nEach note lists those that point to it.")
    save("b.md", "# Work\n\nThis works at work, unlike backlinks.")
    memory.ingest([notes])
    assert memory.search("How do backlinks work?").passages[0].source == "a.md"


def test_words_together_cover_a_query_and_the_same_words_scattered_do_not(memory, notes, save):
    filler = [" ".join(f"{letter}{number}" for number in range(30)) for letter in "abc"]
    near = save("near.md", "Otters crack shellfish. {} {} {}".format(*filler))
    far = save("far.md", "Otters {} crack {} shellfish {}".format(*filler))
    memory.ingest([notes])
    query = "do otters crack shellfish on flat stones?"
    assert [memory.search(query, within=path).found for path in (near, far)] == [True, False]


def test_question_words_are_not_searched_for(memory, notes, save):
    save("zh.md", "水獭每天早上在河里游泳捕鱼。")
    save("es.md", "La madriguera de las nutrias está en la orilla del río.")
    memory.ingest([notes])
    for query in ("水獭什么时候捕鱼？", "¿Cómo se llama la madriguera?"):
        search = memory.search(query)
        assert (search.found, search.notice) == (True, None), query
