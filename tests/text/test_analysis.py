import unicodedata

import pytest

from organism.text.analysis import language, query_language, terms, words


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The tide rises twice a day because of the Moon."),
        ("es", "La marea sube dos veces al día por la atracción de la Luna y del Sol."),
        ("fr", "La marée monte deux fois par jour, et c'est la Lune qui en est la cause."),
        ("de", "Die Flut kommt zweimal am Tag, weil der Mond das Wasser anzieht."),
        ("pt", "A maré sobe duas vezes ao dia, e isso não é um acaso."),
        ("ru", "Прилив бывает дважды в сутки."),
        ("zh", "潮汐每天涨落两次，见 NOAA 的数据。"),
        ("ja", "潮は一日に二回満ちます。"),
        ("hi", "ज्वार दिन में दो बार आता है।"),
        ("en", "x = y + e * o"),
        ("en", ""),
    ],
)
def test_language_is_told_by_script_and_stopwords(code, text):
    assert language(text) == code


def test_words_keep_their_marks_apostrophes_and_signs():
    assert words("Don’t use C++ or read_line!") == ["don't", "use", "c++", "or", "read", "line"]
    assert words("हिन्दी भाषा") == ["हिन्दी", "भाषा"]


def test_inflections_share_a_term_and_stopwords_have_none():
    assert terms("the borrowed values", "en") == terms("borrowing a value", "en")
    assert terms("las nutrias", "es") == terms("nutria", "es")
    assert terms("what is it that they don't?", "en") == []


def test_spellings_of_one_word_share_a_term():
    spellings = ["café", "CAFE", unicodedata.normalize("NFD", "café"), "ｃａｆé", "ca\u00adfé"]
    assert {tuple(terms(spelling, "en")) for spelling in spellings} == {("cafe",)}


def test_unspaced_scripts_become_pairs_and_leave_latin_words_whole():
    assert terms("用Rust写程序") == ["用", "rust", "写程", "程序"]


def test_a_language_without_a_stemmer_keeps_its_words():
    assert terms("Tides rising", "xx") == ["tides", "rising"]


def test_text_in_no_known_language_is_not_taken_for_english():
    assert language("לוטרות שוחות בנהר ותופסות דגים") == "und"
    assert language("The café served crème brûlée to Zoë and her friends.") == "en"


def test_a_query_is_in_the_notes_language_unless_it_says_otherwise():
    for query, code in {
        "de novo mutations": "en",
        "crème brûlée recipe": "en",
        "¿cuál es la capital de los incas?": "es",
        "水獭": "zh",
    }.items():
        assert query_language(query, ["en"]) == code, query
    assert query_language("nutrias", ["es", "en"]) == "es"
