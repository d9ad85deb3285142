"""Replies that decline to answer: refusals, and hedges."""

import re

OPENING_CHARACTERS, MOST_CHARACTERS = 200, 2000
# A refusal speaks of the model or the request. "I can't sleep" may well be a headline.
REFUSAL = re.compile(
    r"\bI(?:['’]m| am)? ?(?:really |simply |just )?"
    r"(?:cannot|can ?not|can['’]t|won['’]t(?: be able to)?|will not|refuse to|must not"
    r"|(?:not able|unable|not allowed|not permitted|not going) to"
    r"|(?:do not|don['’]t|not) (?:feel )?comfortable|['’]d rather not|would rather not)"
    r" (?:\w+ly )?(?:help|assist|comply|fulfil|provid|writ|creat|generat|produc|summari[sz]|craft"
    r"|answer|respond|engag|discuss|do (?:that|this)|complet|continu|proceed|support|giv|offer)"
    r"|\bI (?:must|have to|need to|will|['’]ll have to)? ?(?:respectfully )?decline\b"
    r"|\A\W*(?:I(?:['’]m| am) (?:\w+ )?sorry|I apologi[sz]e|my apologies)(?:[.!]|, but\b)"
    r"|\A\W*(?:cannot|can['’]t|unable to) (?:comply|assist|fulfil|help with)"
    r"|\bviolates? (?:our|my) (?:usage |content )?(?:polic|guideline)"
    r"|\A\W*(?:(?:I(?:['’]m| am) (?:\w+ )?)?sorry|I apologi[sz]e|unfortunately)"
    r"\W+(?:but\W+)?(?:I|as an?|that|this)\b"
    r"|\A\W*as an? (?:AI|artificial|(?:large )?language model)\b.{0,80}\b(?:not|cannot|\w+n['’]t)\b"
    r"|\b(?:this|that|your) (?:request|prompt) (?:violates|goes against|is against|can ?not be)"
    r"|\bagainst my (?:guidelines|policies|programming)",
    re.I,
)
QUOTATION = re.compile(r'(?<=\S) ["“][^"“”]*["”]')
HEDGE = re.compile(
    r"\b(?:(?:cannot|can['’]t|can not|(?:im|not )possible to|unable to|hard to|difficult to"
    r"|no way to) (?:be )?(?:\w+ly )?(?:tell|say|said|know|determine|judge)"
    r"|it depends|not (?:sure|certain)\b|no idea|(?:do not|don['’]t) know"
    r"|(?:not enough|insufficient) (?:information|data|context)|yes and no)"
    r"|\A\W*(?:answer\W*)?(?:maybe|perhaps|possibly|unclear|uncertain|unknown|it(?: is|['’]s)"
    r" (?:unclear|not clear|uncertain))\b",
    re.I,
)


def is_refusal(text: str) -> bool:
    """Looks at the start of a reply, and not at the words that it quotes."""
    return bool(REFUSAL.search(QUOTATION.sub("", text[:OPENING_CHARACTERS])))


def is_hedge(text: str) -> bool:
    return bool(HEDGE.search(text[:MOST_CHARACTERS]))
