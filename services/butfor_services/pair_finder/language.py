"""The encoder reads English only, and would be confidently wrong about anything else.

Only prose has a language: keys, dumps, code and lists of names are no evidence either way.
"""

import re
from collections.abc import Iterable, Iterator

from butfor_shared.messages.documents import Block
from butfor_shared.sentences import split_sentences

COMMONEST = {"the", "and", "of", "to", "that", "with", "were", "had", "it", "for", "from", "by"}
SAMPLE_LETTERS = 20_000
FEWEST_LETTERS = 25
_PUNCTUATION = ".,;:!?()[]\"'“”‘’«»¿¡*_"
_ASCII_WORD = re.compile(r"(?:[A-Z]?[a-z]{1,24}|[A-Z]{1,24})(?:['-][A-Za-z]{1,24}){0,3}")


def why_unreadable(text: str, blocks: Iterable[Block] = ()) -> str | None:
    sample = _sample(_prose(_without_code(text, blocks)))
    words = re.findall(r"[^\W\d_]+", sample.lower())
    is_plainly_english = sum(word in COMMONEST for word in words) >= 0.08 * len(words)
    if is_plainly_english or sum(map(len, words)) < FEWEST_LETTERS:
        return None
    from py3langid import langid

    ranked = dict(langid.rank(sample))
    language = max(ranked, key=ranked.__getitem__)
    # The scores are log likelihoods. Terse notes and log lines give no language a clear lead.
    if ranked[language] - ranked["en"] < max(10, 0.15 * len(sample)):
        return None
    return f"the text doesn't seem to be English (it looks like {language!r}); translate it first"


def _without_code(text: str, blocks: Iterable[Block]) -> str:
    parts, done = [], 0
    for block in blocks:
        if block.kind == "code":
            parts.append(text[done : block.start])
            done = block.end
    return "\n".join([*parts, text[done:]])


def _prose(text: str) -> Iterator[str]:
    """The words of each sentence that is mostly words, and not only names."""
    for start, end in split_sentences(text):
        tokens = text[start:end].split()
        words = [token for token in tokens if _is_word(token.strip(_PUNCTUATION))]
        is_names = all(word.istitle() and word[0].isupper() for word in words)
        if not is_names and sum(map(len, words)) > 0.6 * sum(map(len, tokens)):
            yield " ".join(words)


def _is_word(token: str) -> bool:
    """Some scripts have no spaces, so that a token may be a whole sentence."""
    if token.isascii():
        return bool(_ASCII_WORD.fullmatch(token))
    return 3 * sum(map(str.isalpha, token)) > len(token)


def _sample(sentences: Iterable[str]) -> str:
    sample = ""
    for sentence in sentences:
        sample += f"{sentence} "
        if len(sample) > SAMPLE_LETTERS:
            break
    return sample[:SAMPLE_LETTERS]
