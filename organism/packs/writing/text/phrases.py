"""The few words that code adds to an article, in the article's language."""

from typing import NamedTuple


class Phrases(NamedTuple):
    references: str
    lines: tuple[str, str]
    """For one line, and for several."""
    own_note: str
    brief: str
    """Labels an article that was assembled without a model."""
    signature: str
    edited_brief: str = ""
    """Takes the brief's label's place once that is no longer true."""


# Any other language gets symbols, not English.
NEUTRAL = Phrases("", ("¶", "¶"), "✎", "", "— organism-brain")

PHRASES = {
    "en": Phrases(
        "References",
        ("line", "lines"),
        "The author's own note",
        "An extractive brief: each sentence is quoted from the notes, and no model wrote any.",
        "Written from my notes with organism-brain.",
        "An extractive brief, edited since: not every sentence is quoted from the notes.",
    ),
    "es": Phrases(
        "Referencias",
        ("línea", "líneas"),
        "Nota propia",
        "Resumen extractivo: cada frase es una cita de las notas; ningún modelo escribió nada.",
        "Escrito a partir de mis notas con organism-brain.",
        "Resumen extractivo, editado después: no todas las frases son citas de las notas.",
    ),
    "fr": Phrases(
        "Références",
        ("ligne", "lignes"),
        "Note personnelle",
        "Synthèse extractive : chaque phrase est tirée des notes, sans aucun modèle.",
        "Écrit à partir de mes notes avec organism-brain.",
        "Synthèse extractive, modifiée depuis : certaines phrases ne sont pas tirées des notes.",
    ),
    "de": Phrases(
        "Quellen",
        ("Zeile", "Zeilen"),
        "Eigene Notiz",
        "Ein Auszug: Jeder Satz ist aus den Notizen zitiert, keiner stammt von einem Modell.",
        "Aus meinen Notizen geschrieben, mit organism-brain.",
        "Ein Auszug, nachträglich bearbeitet: Nicht jeder Satz ist aus den Notizen zitiert.",
    ),
    "pt": Phrases(
        "Referências",
        ("linha", "linhas"),
        "Nota própria",
        "Resumo extrativo: cada frase é uma citação das notas; nenhum modelo escreveu nada.",
        "Escrito a partir das minhas notas com organism-brain.",
        "Resumo extrativo, editado depois: nem todas as frases são citações das notas.",
    ),
    "it": Phrases(
        "Riferimenti",
        ("riga", "righe"),
        "Nota personale",
        "Sintesi estrattiva: ogni frase è citata dagli appunti, senza alcun modello.",
        "Scritto dai miei appunti con organism-brain.",
        "Sintesi estrattiva, poi modificata: non tutte le frasi sono citate dagli appunti.",
    ),
    "nl": Phrases(
        "Bronnen",
        ("regel", "regels"),
        "Eigen notitie",
        "Een uittreksel: elke zin is uit de notities geciteerd, zonder model.",
        "Geschreven vanuit mijn notities met organism-brain.",
        "Een uittreksel, later bewerkt: niet elke zin is uit de notities geciteerd.",
    ),
    "ru": Phrases(
        "Источники",
        ("строка", "строки"),
        "Заметка автора",
        "Выдержки: каждое предложение взято из заметок, без участия модели.",
        "Написано по моим заметкам с помощью organism-brain.",
        "Выдержки с последующей правкой: не все предложения взяты из заметок.",
    ),
    "zh": Phrases(
        "参考资料",
        ("行", "行"),
        "作者笔记",
        "摘录式简报：每句话均引自笔记，未使用模型。",
        "本文借助 organism-brain 根据我的笔记写成。",
        "摘录式简报，后经编辑：部分句子并非引自笔记。",
    ),
    "ja": Phrases(
        "参考資料",
        ("行", "行"),
        "筆者のメモ",
        "抜粋による要約：すべての文はノートからの引用で、モデルは使っていません。",
        "この記事は organism-brain を使い、私のノートから書きました。",
        "抜粋による要約（編集済み）：ノートからの引用でない文も含まれます。",
    ),
}


def phrases(language: str) -> Phrases:
    return PHRASES.get(language, NEUTRAL)
