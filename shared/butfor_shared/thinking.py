"""Tells a model's thinking from its answer. The gateway and the samplers must agree on it.

Delimiters are known by their shape, since each family of models brings new ones.
"""

import re

FORMATTING = r"(?:a|b|i|u|p|s|em|strong|span|div|code|pre|li|ul|ol|h\d|sub|sup)\b"
PARTS_OF_AN_ANSWER = r"(?:answer|explanation|justification|confidence)\b"
CONTROL_TOKEN = r"<[|\uff5c][^<>\n]{1,40}>|<[^<>\n]{1,40}[|\uff5c]>"
CLOSING_TAG = rf"[<\[◁⟨⟦《【]/(?!{FORMATTING}|{PARTS_OF_AN_ANSWER})[\w:. -]{{1,40}}[>\]▷⟩⟧》】]"
# Not after a space, where the paper's marks for events stand: "Yes, <response> caused it."
TURNING_MARK = (
    r"(?<! )[<\[](?:begin[ _])?(?:final|response|output|solution|done|unused\d+)[a-z_ ]{0,20}[>\]]"
    r"|[<\[]end(?:[ _-][\w -]{1,40})?[>\]]"
)
RARE_BRACKETS = r"(?:[◁⟨⟦]|<<<?|\[\[|[§@%~]{2,4})/?[a-z_:-]{2,40}(?:[▷⟩⟧]|>>+|\]\]|[§@%~]{2,})"
# The first is gpt-oss's, once a server has dropped its special tokens.
IN_WORDS = r"assistant\s?final|here is my response:|done thinking\."
DELIMITER = re.compile(
    "|".join([CONTROL_TOKEN, CLOSING_TAG, TURNING_MARK, RARE_BRACKETS, IN_WORDS]), re.I
)

THOUGHT = r"(?:think|thought|reason|analysis|reflect|scratch)"
THOUGHT_STARTS = re.compile(
    rf"[<\[◁⟨⟦《【][|\uff5c]?(?!end|/)[\w:]{{0,20}}{THOUGHT}\w{{0,20}}[|\uff5c]?[>\]▷⟩⟧》】]"
    rf"|<(?:\|channel\|?|unused\d+)>{THOUGHT}"
    r"|\Aanalysis(?=(?-i:[A-Z]))|\Ahere is my thought process",
    re.I,
)
THOUGHT_ENDS = re.compile(rf"(?:/|end)[\w:. -]*{THOUGHT}|{IN_WORDS}", re.I)
OPENING_TAG = re.compile(r"\A\s*[<\[◁⟨⟦《【](?!answer)[\w:]{1,40}[>\]▷⟩⟧》】]", re.I)
SECOND_THOUGHTS = re.compile(
    r"\b(?:(?:but|no|yes|oh) wait\b|hold on\b|hmm+\b|on (?:second thoughts?|reflection)"
    r"|let me (?:re|think|check|double)|scratch that|correction:|i was wrong|my mistake"
    r"|i mis(?:read|spoke)|i take (?:that|it))"
    r"|(?:^|[.,!?…—–] ?)(?:but )?(?:actually|wait)\b",
    re.I | re.M,
)
ANSWER_FIRST = re.compile(
    r"\W{0,20}(?:answer\W{0,20})?(?:yes\b|no\b|true\b|false\b|\d+\W*\n)|\s*[{`]", re.I
)


def without_thinking(reply: str) -> str:
    """The last part of a reply that has words. Nothing, if that part is a thought."""
    start = end = len(reply)
    for delimiter in reversed(list(DELIMITER.finditer(reply))):
        start = delimiter.end()
        if _has_words(reply[start:end]):
            # What opens a thought may look like any other delimiter.
            if _opens_thought(reply, delimiter):
                return ""
            break
        if THOUGHT_ENDS.search(delimiter[0]):
            return ""
        end = delimiter.start()
    else:
        start = 0
    last = THOUGHT_STARTS.split(reply[start:end])[0]
    if end < len(reply):
        last = OPENING_TAG.sub("", last)
    return last.strip()


def shows_thinking(reply: str) -> bool:
    return without_thinking(reply) != reply.strip()


def answers_first(reply: str) -> bool:
    """Whether a reply opens with its answer and stands by it, so that its end can be missed."""
    return bool(ANSWER_FIRST.match(reply)) and not SECOND_THOUGHTS.search(reply)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _opens_thought(reply: str, delimiter: re.Match[str]) -> bool:
    channel = reply[: delimiter.start()].rpartition("<|channel|>")[2]
    is_analysis = delimiter[0] == "<|message|>" and not channel.startswith("final")
    return is_analysis or bool(THOUGHT_STARTS.match(reply, delimiter.start()))
