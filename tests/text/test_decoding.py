import random

import pytest

from organism.text.decoding import decode

ENGLISH = "# Tides\n\nThe moon’s pull – “spring” tides – costs £5 at the café.\n"
FRENCH = "Le marnage dépend de la côte, où les marées sont très élevées en été.\n"
RUSSIAN = "# Приливы\n\nПритяжение Луны поднимает воду в океане два раза в сутки.\n"
JAPANESE = "# 潮汐\n\n月の引力によって、海面は一日に二回上がったり下がったりします。\n"
CHINESE = "# 潮汐\n\n月球的引力使海水每天上涨两次，这种现象在沿海地区非常明显。\n"


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        (ENGLISH, "cp1252 mac_roman utf-16-le utf-16-be utf-32"),
        (FRENCH, "cp1252 mac_roman"),
        ("Die Größe der Flut ändert sich über den Tag.", "cp1252 mac_roman"),
        ("¿Cuándo sube la marea? Mañana, según él.", "cp1252 mac_roman"),
        ("A informação não é só das marés.", "cp1252 mac_roman"),
        ("Příliv a odliv způsobuje přitažlivost Měsíce.", "cp1250"),
        (RUSSIAN, "cp1251 koi8_r utf-16-le utf-16-be"),
        ("The fee is £5 a night. Add ½ cup.", "cp1252"),
        (JAPANESE, "shift_jis euc_jp utf-16-le"),
        (CHINESE, "gbk utf-16-le"),
        ("달의 인력 때문에 바닷물은 하루에 두 번 높아지고 낮아집니다.", "cp949"),
    ],
    ids=lambda value: value[:12],
)
def test_unmarked_encodings_are_recognised(text, encodings):
    for encoding in encodings.split():
        assert decode(text.encode(encoding)) == text, encoding


def test_a_terminals_colour_codes_are_removed():
    assert decode(b"# \x1b[1;31mBuild\x1b[0m failed") == "# Build failed"


def test_a_declared_encoding_yields_only_to_valid_utf8():
    assert decode("Да".encode("koi8_r"), "koi8-r") == decode("Да".encode(), "koi8-r") == "Да"


@pytest.mark.parametrize("size", [100, 4000])
def test_binary_data_is_refused(size):
    for data in (random.Random(1).randbytes(size), bytes(size)):
        with pytest.raises(ValueError, match="binary"):
            decode(data)


def test_a_stray_zero_byte_is_dropped():
    assert decode(ENGLISH.replace("pull", "pull\0").encode()) == ENGLISH
