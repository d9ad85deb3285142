"""Tick boxes. An option left unticked is something that the author chose not to say.

A task left unticked is still planned, so it stays. A list's own wording and the words above it tell
the two apart.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from butfor_services.dataset_producer.reports.lines import CELL_BORDER, Line, tidy
from butfor_services.dataset_producer.reports.tasks import reads_as_a_task
from butfor_shared.sentences import Span

EMPTY, TICKED = "☐", "☒"
# These are bullets too, so they are boxes only beside a ticked one. The last is Wingdings'.
_SQUARES = "□◻❏❑\uf0a8"
_TICKS = "☑☒⊠⌧🗹🗷✓✔\uf0fd\uf0fe"
_GLYPH = re.compile(f"[{EMPTY}{_SQUARES}{_TICKS}]")
_TYPED = re.compile(r"(?<!\S)(?:\[[ _xX✓]\]|\([ xX]\))(?!\S)")
_LIST_MARK = re.compile(r"^[\s\d.)|*+•-]+")
_CHOOSE = re.compile(r"\b(?:tick|select|choose|that apply|check (?:one|all))\b", re.IGNORECASE)
_CAUSES = re.compile(r"\b(?:causes?|factors?|reasons?|why|wrong)\b", re.IGNORECASE)
_TASKS = re.compile(
    r"\b(?:actions?|actionables?|tasks?|to[- ]?dos?|follow[- ]?ups?|next|forward|future"
    r"|remediations?|recommendations?|improvements?|prevent\w*|mitigations?|fixes)\b",
    re.IGNORECASE,
)


class Box(NamedTuple):
    start: int
    end: int
    is_ticked: bool
    may_be_bullet: bool = False


def box(is_ticked: bool) -> str:
    """How a reader writes its format's tick box."""
    return f" {TICKED if is_ticked else EMPTY} "


def without_unticked(lines: Sequence[Line]) -> list[Line]:
    lines = list(_with_labels_beside_boxes(lines))
    cuts = unticked(lines)
    return [_cut(line, cuts[n]) if n in cuts else line for n, line in enumerate(lines)]


def unticked(lines: Sequence[Line]) -> dict[int, list[Span]]:
    """The options that were not chosen, with their boxes, by the place of their line."""
    boxes = [_boxes(line) for line in lines]
    sections = list(accumulate(int(line.kind == "heading") for line in lines))
    ticked = {sections[n] for n, some in enumerate(boxes) if any(one.is_ticked for one in some)}
    found: dict[int, list[Span]] = {}
    heading = lead_in = ""
    for has_boxes, run in groupby(range(len(lines)), key=lambda place: bool(boxes[place])):
        places = list(run)
        if not has_boxes:
            headings = [lines[place].text for place in places if lines[place].kind == "heading"]
            heading, lead_in = (headings or [heading])[-1], lines[places[-1]].text
            continue
        if all(one.may_be_bullet for place in places for one in boxes[place]):
            continue
        has_tick = sections[places[0]] in ticked
        is_choice = _asks_to_choose(lead_in, otherwise=_asks_to_choose(heading, has_tick))
        if _are_tasks([_entry(lines[place].text, boxes[place]) for place in places]):
            is_choice = is_choice and bool(_CHOOSE.search(f"{heading}\n{lead_in}"))
        header = lead_in.split(CELL_BORDER)
        for place in places:
            text = lines[place].text
            question = text[: boxes[place][0].start].rpartition(":")[0]
            if _asks_to_choose(question, otherwise=is_choice):
                found[place] = list(_options(text, boxes[place], header))
    return found


def _boxes(line: Line) -> list[Box]:
    if line.kind == "code":
        return []
    typed = list(_TYPED.finditer(line.text))
    if len(typed) == 1 and typed[0].start() > 0 and typed[0].end() < len(line.text):
        typed = typed if line.kind == "row" else []  # In a sentence, [ ] is an empty list.
    found = [Box(*match.span(), is_ticked=match[0][1] not in " _") for match in typed]
    for match in _GLYPH.finditer(line.text):
        found.append(Box(*match.span(), match[0] in _TICKS, match[0] in _SQUARES))
    return sorted(found)


def _entry(text: str, boxes: list[Box]) -> str:
    """The words of a line with one box. Several on a line are the answers to one question."""
    if len(boxes) > 1:
        return ""
    return _LIST_MARK.sub("", text[: boxes[0].start] + text[boxes[0].end :]).strip(" |")


def _are_tasks(entries: list[str]) -> bool:
    """By the whole list, since one option may happen to read like an order."""
    return 2 * sum(map(reads_as_a_task, entries)) >= len(entries)


def _asks_to_choose(words: str, otherwise: bool) -> bool:
    """Whether they introduce options, not tasks."""
    if words.endswith("."):  # A sentence of the report, and no question.
        return otherwise
    if _CHOOSE.search(words):
        return True
    causes, tasks = _CAUSES.search(words), _TASKS.search(words)
    if causes and tasks:  # "Actions against the root cause" are tasks.
        return causes.start() < tasks.start()
    return bool(causes) or (otherwise and not tasks)


def _options(text: str, boxes: list[Box], header: list[str]) -> Iterator[Span]:
    first, last = boxes[0], boxes[-1]
    if len(boxes) > 1 and not any(map(str.isalnum, _TYPED.sub("", text[first.start :]))):
        # A row of a grid, whose columns are the answers.
        answers = zip(reversed(boxes), reversed(header), strict=False)
        if all(answer.lower() in {"no", "n/a"} for one, answer in answers if one.is_ticked):
            yield 0, len(text)
        return
    if text[last.end :].strip(" |"):  # Each label follows its box.
        starts = [one.start for one in boxes]
        ends = [*starts[1:], len(text)]
    else:
        ends = [one.end for one in boxes]
        starts = [_label_start(text[: first.start]) if len(boxes) > 1 else 0, *ends[:-1]]
    for one, start, end in zip(boxes, starts, ends, strict=True):
        if not one.is_ticked:
            yield start, end


def _label_start(before: str) -> int:
    """The question may stand before the first label."""
    return max(before.rstrip(" |:").rfind(mark) for mark in ":?|") + 1


def _with_labels_beside_boxes(lines: Sequence[Line]) -> Iterator[Line]:
    """Some pages put a box in an element of its own, above its label."""
    waiting = ""
    for line in lines:
        if line.text in {EMPTY, TICKED}:
            waiting = f"{line.text} "
            continue
        yield replace(line, text=waiting + line.text) if waiting else line
        waiting = ""


def _cut(line: Line, spans: list[Span]) -> Line:
    starts = [0, *(end for _, end in spans)]
    ends = [*(start for start, _ in spans), len(line.text)]
    kept = " ".join(line.text[start:end] for start, end in zip(starts, ends, strict=True))
    return replace(line, text=tidy(kept).strip(" |"))
