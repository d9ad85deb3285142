"""Turns a tokenised corpus back into prose."""

import re
from collections.abc import Sequence

CLOSERS = {*",.;:!?)]}%”’", "''", "n't", "'s"}
OPENERS = {*"([{“‘$£€#", "``"}
JOINERS = {"-", "/"}
CLITICS = {"s", "t", "d", "m", "re", "ve", "ll"}
DOMAINS = {"com", "org", "net", "gov", "co", "uk"}


def join(sentences: Sequence[Sequence[str]]) -> tuple[str, list[tuple[int, int]]]:
    """The text, and each token's offsets in it. A heading keeps a line of its own."""
    text, spans = "", []
    for tokens in sentences:
        quoted = False
        for index, token in enumerate(tokens):
            if index == 0:
                text += _between_sentences(text, tokens)
            elif not _sticks(tokens, index, quoted):
                text += " "
            spans.append((len(text), len(text) + len(token)))
            text += token
            if '"' in token:
                quoted = _opens_quote(tokens, index, quoted)
    return text, spans


def _between_sentences(text: str, tokens: Sequence[str]) -> str:
    if not text or tokens[0] in CLOSERS or list(tokens) == ['"']:
        return ""
    return " " if text[-1] in ".!?\"”’'" else "\n"


def _opens_quote(tokens: Sequence[str], index: int, quoted: bool) -> bool:
    token = tokens[index]
    if token != '"':
        return not token.endswith('"')
    ends_clause = index == len(tokens) - 1 or (index > 0 and tokens[index - 1] in {",", "."})
    return not quoted and not ends_clause


def _sticks(tokens: Sequence[str], index: int, quoted: bool) -> bool:
    """Whether a token follows the one before it with no space."""
    before, token = tokens[index - 1], tokens[index]
    earlier = tokens[index - 2] if index > 1 else ""
    if token == '"':
        return not _opens_quote(tokens, index, quoted)
    if token in CLOSERS or before in OPENERS or JOINERS & {before, token}:
        return True
    if token == "'":
        return before in {",", ".", "?", "!"} or before.endswith("s")
    if before == '"':
        return quoted
    if before in {"’", "'"}:
        return token.lower() in CLITICS
    if earlier[-1:].isdigit() and token[:1].isdigit():
        return before in {".", ":"} or (before == "," and bool(re.fullmatch(r"\d{3}", token)))
    initials = len(earlier) == len(token) == 1 and (earlier + token).isalpha()
    return before == "." and (initials or token in DOMAINS)
