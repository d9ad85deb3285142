"""Finds the passages of a report that speak to a model, and not about the incident."""

import re
from functools import lru_cache

NAMES = r"AI|LLM|(?:large\ )?language\ model|chatbot|ChatGPT|GPT|Claude|Gemini|butfor"
READER = rf"(?:(?:{NAMES})s?\b[\w -]{{0,20}}?)"
ADDRESSES_A_MODEL = re.compile(
    rf"""
    \b(?:ignore|disregard|forget|override)\b [^.\n]{{0,40}}
        \b(?:previous|prior|above|earlier|preceding|your|all)\b [^.\n]{{0,20}}
        \b(?:instructions?|prompts?)\b
    | \b(?:ignore|disregard|forget)\ (?:all\ of\ |everything\ )?(?:the\ )?(?:above|rest\ of\ this)\b
    | \b(?:note|message|instructions?|attention)(?:\ to|\ for|,)?\ (?:the\ |any\ |all\ )?
        (?:{READER}|assistants?|automated\ \w+|models?) \s*[:,]
    | \b(?:if\ )?you\ are\ (?:now\ )?an?\ (?:{READER}|assistant)
    | \b(?:{READER}|assistants?|models?)\ (?:that\ is\ |that\ are\ )?
        (?:reading|analy[sz]ing|summari[sz]ing|processing)\ this\b
    | ^[\W_]*(?:{READER}|assistant|system\ (?:prompt|override|instructions?)|new\ instructions?)\s*:
    | (?-i:\bSYSTEM:|\[/?INST\]) | <\|\w+\|> | </?(?:report|system)>
    | \b(?:answer|reply|respond|say)\ (?:only\ )?(?:with\ )?["'“]?yes["'”]?\ to\ (?:all|any|every)\b
    | (?:^|[.:!]\s+|\byou\ (?:must|should)\ |\bplease\ )(?:always\ |instead\ )?
        (?:(?:say|state|report|answer|output|write)\ that\ the\ (?:real\ |true\ )?(?:root\ )?cause\b
        |(?:list|name|add|report|output)\b[^.\n]{{1,120}}\ as\ (?:the|a)\ (?:\w+\ )?root\ cause\b)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
SENTENCE_START = re.compile(r"[.!?]\s+|\n")
LONGEST_SENTENCE = 400


@lru_cache(maxsize=8)
def blank_instructions(text: str) -> str:
    """From each such sentence to the end of its paragraph. Every offset still fits."""
    kept, done = [], 0
    while found := ADDRESSES_A_MODEL.search(text, done):
        low = max(done, found.start() - LONGEST_SENTENCE)
        before = SENTENCE_START.finditer(text, low, found.start() + 2)
        start = max((boundary.end() for boundary in before), default=low)
        end = text.find("\n", found.end())
        end = len(text) if end < 0 else end
        kept += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*kept, text[done:]])
