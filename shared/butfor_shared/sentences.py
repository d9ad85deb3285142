"""Where a text's sentences start and end."""

import re

Span = tuple[int, int]

_TITLES = ("Mr", "Mrs", "Ms", "Dr", "St", "Lt", "Sgt", "Gen", "Col", "Capt", "Jr")
_ABBREVIATIONS = (
    *_TITLES,
    "No",
    "NO",
    "Inc",
    "Co",
    "vs",
    "approx",
    "Fig",
    "e.g",
    "i.e",
    "U.S",
    "cf",
)
_AFTER_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(short)}\.)" for short in _ABBREVIATIONS)
_END = re.compile(
    rf"""
    [.!?\n]  # One set of characters comes first, since `re` can scan for that quickly.
    (?: (?<!\n) {_AFTER_NO_ABBREVIATION} (?<!\ [A-Z]\.) (?<!^\d\.) ["”’')*]* (?=[^\S\n]++[^a-z])
    | (?<=[a-z]{{2}}\.) (?=(?:The|This|In|It|We|I|After|On|As)\ )  # Exports may lose a space.
    | (?<=\n) (?<!\n\n) (?<![^.!?:\n]{{30}}\n) (?! \n\ [a-z] )  # Scraped text wraps like that.
    | (?<=\n) (?<!\n\n) (?! (?:\n\ )? [a-z] )  # A long line that runs on was only wrapped.
    )
    """,
    re.VERBOSE | re.MULTILINE,
)


def split_sentences(text: str) -> list[Span]:
    """In text order, with no white space at either end. Every other character is in one."""
    sentences = []
    start = 0
    for end in [*(found.end() for found in _END.finditer(text)), len(text)]:
        piece = text[start:end]
        if piece.strip():
            sentences.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return sentences
