import unicodedata

import pytest

from organism.text.analysis import (
    language,
    other_spellings,
    query_language,
    search_terms,
    terms,
    words,
)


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


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("uk", "Припливи бувають двічі на добу, і спричиняє їх Місяць своїм тяжінням."),
        ("fa", "جزر و مد روزی دو بار رخ می‌دهد و علت آن کشش گرانشی ماه است."),
        ("ar", "يحدث المد والجزر مرتين في اليوم بسبب جاذبية القمر."),
        ("ru", "Объём воды в заливе растёт дважды в сутки."),
    ],
)
def test_a_language_is_not_taken_for_another_in_its_script(code, text):
    assert language(text) == code


def test_a_short_query_is_in_the_notes_own_language_of_that_script():
    assert query_language("вода", ["en", "uk"]) == "uk"
    assert query_language("вода", ["en"]) == "ru"


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("widgets", "Call renderWidgets first."),
        ("parser", "The XMLParser is slow."),
        ("plugin", "Install the plug-in."),
        ("email", "Send an e‑mail."),
        ("co2", "Yeast gives off CO_2."),
        ("co2", "Yeast gives off CO₂."),
        ("Chatelier", "Le Châtelier"),
        ("creme brulee", "Try crème brûlée."),
        ("Lodz", "We flew to Łódź."),
        ("informacion", "La información de las mareas está en el puerto."),
    ],
)
def test_a_word_is_found_by_its_other_forms(query, text):
    code = language(text)
    assert set(terms(query, code)) <= set(search_terms(text, code))


def test_a_hyphenated_query_also_stands_for_its_closed_form():
    assert other_spellings("plug-in list", "en") == {"plug": {"plugin"}, "in": {"plugin"}}


@pytest.mark.parametrize(
    "pair", ["colours colors", "optimising optimizing", "analyse analyze", "fibre fiber"]
)
def test_british_and_american_spellings_stand_for_each_other(pair):
    for one, other in (pair.split(), pair.split()[::-1]):
        assert other_spellings(one, "en") == {one: set(terms(other, "en"))}
    assert not other_spellings("four tour rise prize timber", "en")


def test_a_raised_figure_or_fraction_does_not_join_the_figure_before_it():
    assert words("10⁸ in 2¼") == ["10", "8", "in", "2", "1", "4"]


def test_one_word_that_another_language_shares_does_not_make_terse_english_foreign():
    assert language("wire length: 10 m per leg, 5 m per leg when folded, 73 Ω") == "en"
    assert language("Shopping todo") == "en"
    assert language("acqua per pasta fresca") == "it"


def test_curly_punctuation_splits_words_as_it_does_beside_any_letter():
    text = "“Don’t” use C++ — the 90’s plug‑in_v2’s gone…"
    assert words(f"{text} é") == [*words(text), "é"]
