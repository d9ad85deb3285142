"""Tells a task, such as "Fit a heater", from a form's option, such as "Frost", by its wording."""

import re

_VERB = (
    "add|adjust|agree|alert|ask|audit|automate|build|buy|call|change|check|clean|configure|confirm"
    "|consider|contact|create|define|delete|deploy|disable|discuss|document|enable|ensure|evaluate"
    "|file|find|fit|fix|follow|get|implement|improve|increase|inform|inspect|install|investigate"
    "|limit|look|lower|make|migrate|monitor|move|notify|order|patch|publish|raise|reduce|remove"
    "|renew|repair|replace|restore|retrain|review|revise|rewrite|roll|rotate|run|schedule|send|set"
    "|share|switch|test|train|tune|update|upgrade|verify|write"
)
_FAULT = r"(?:error|failure|fault|defect|issue|problem|gap)s?\b|\w+ed$"
_ARTICLE = r"(?:an?|the|our|all|every|each)\s"
_OPENS_A_PHRASE = r"(?:\w+(?:ed|ing)|at|by|during|for|from|in|near|not|on|outside|under|with)\s"

_ORDER = re.compile(
    rf"(?:{_VERB})\s+(?!{_FAULT})|(?!{_OPENS_A_PHRASE})[a-z-]+\s{_ARTICLE}", re.IGNORECASE
)
"""It opens with a common verb that isn't a noun here ("Test failure"), or any before an article."""
_ASSIGNED = re.compile(
    r"https?://|(?<!\w)[@#]\w|\b[A-Z]{2,}-\d+\b"
    r"|(?i:\b(?:owner:|assigned to|due(?! to)|todo|will|should(?! have)|needs? to)(?!\w))"
)
"""It has a ticket, an owner or a deadline, or speaks of what is yet to be."""


def reads_as_a_task(entry: str) -> bool:
    return bool(_ORDER.match(entry) or _ASSIGNED.search(entry))
