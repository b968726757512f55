"""The few words that code adds to an article, in the article's language."""

from typing import NamedTuple


class Phrases(NamedTuple):
    references: str
    lines: tuple[str, str]
    """For one line, and for several."""
    own_note: str
    brief: str
    """Labels an article that was assembled without a model."""
    edited_brief: str
    """Takes that label's place once it is no longer true."""
    signature: str


# Any other language gets symbols, not English.
NEUTRAL = Phrases("", ("¶", "¶"), "✎", "", "", "— organism-brain")

PHRASES = {
    "en": Phrases(
        "References",
        ("line", "lines"),
        "The author's own note",
        "An extractive brief: each sentence is quoted from the notes, and no model wrote any.",
        "An extractive brief, edited since: not every sentence is quoted from the notes.",
        "Written from my notes with organism-brain.",
    ),
    "es": Phrases(
        "Referencias",
        ("línea", "líneas"),
        "Nota propia",
        "Resumen extractivo: cada frase es una cita de las notas; ningún modelo escribió nada.",
        "Resumen extractivo, editado después: no todas las frases son citas de las notas.",
        "Escrito a partir de mis notas con organism-brain.",
    ),
    "fr": Phrases(
        "Références",
        ("ligne", "lignes"),
        "Note personnelle",
        "Synthèse extractive : chaque phrase est tirée des notes, sans aucun modèle.",
        "Synthèse extractive, modifiée depuis : certaines phrases ne sont pas tirées des notes.",
        "Écrit à partir de mes notes avec organism-brain.",
    ),
    "de": Phrases(
        "Quellen",
        ("Zeile", "Zeilen"),
        "Eigene Notiz",
        "Ein Auszug: Jeder Satz ist aus den Notizen zitiert, keiner stammt von einem Modell.",
        "Ein Auszug, nachträglich bearbeitet: Nicht jeder Satz ist aus den Notizen zitiert.",
        "Aus meinen Notizen geschrieben, mit organism-brain.",
    ),
    "pt": Phrases(
        "Referências",
        ("linha", "linhas"),
        "Nota própria",
        "Resumo extrativo: cada frase é uma citação das notas; nenhum modelo escreveu nada.",
        "Resumo extrativo, editado depois: nem todas as frases são citações das notas.",
        "Escrito a partir das minhas notas com organism-brain.",
    ),
    "it": Phrases(
        "Riferimenti",
        ("riga", "righe"),
        "Nota personale",
        "Sintesi estrattiva: ogni frase è citata dagli appunti, senza alcun modello.",
        "Sintesi estrattiva, poi modificata: non tutte le frasi sono citate dagli appunti.",
        "Scritto dai miei appunti con organism-brain.",
    ),
    "nl": Phrases(
        "Bronnen",
        ("regel", "regels"),
        "Eigen notitie",
        "Een uittreksel: elke zin is uit de notities geciteerd, zonder model.",
        "Een uittreksel, later bewerkt: niet elke zin is uit de notities geciteerd.",
        "Geschreven vanuit mijn notities met organism-brain.",
    ),
    "ru": Phrases(
        "Источники",
        ("строка", "строки"),
        "Заметка автора",
        "Выдержки: каждое предложение взято из заметок, без участия модели.",
        "Выдержки с последующей правкой: не все предложения взяты из заметок.",
        "Написано по моим заметкам с помощью organism-brain.",
    ),
    "zh": Phrases(
        "参考资料",
        ("行", "行"),
        "作者笔记",
        "摘录式简报：每句话均引自笔记，未使用模型。",
        "摘录式简报，后经编辑：部分句子并非引自笔记。",
        "本文借助 organism-brain 根据我的笔记写成。",
    ),
    "ja": Phrases(
        "参考資料",
        ("行", "行"),
        "筆者のメモ",
        "抜粋による要約：すべての文はノートからの引用で、モデルは使っていません。",
        "抜粋による要約（編集済み）：ノートからの引用でない文も含まれます。",
        "この記事は organism-brain を使い、私のノートから書きました。",
    ),
}


def phrases(language: str) -> Phrases:
    return PHRASES.get(language, NEUTRAL)
