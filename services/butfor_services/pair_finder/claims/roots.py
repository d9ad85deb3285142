"""A source's root cause, and whether a summary tells it."""

from collections.abc import Sequence

from butfor_services.pair_finder.detection import detect
from butfor_shared.meaning import embed
from butfor_shared.messages import Block, Text
from butfor_shared.words import share_found, stems

TOLD = 0.45
"""The least mean of two likenesses, in words and in meaning, at which a sentence tells a cause."""


def find_root_causes(text: str, blocks: Sequence[Block]) -> list[str]:
    """Every wording of those that the text establishes, the likeliest first."""
    events = detect(Text(id="source", text=text, blocks=tuple(blocks))).events
    roots = [event for event in events if event.is_root_cause]
    roots.sort(key=lambda event: -(event.probability or 0))
    spans = [span for root in roots for span in root.spans]
    return [" ".join(text[start:end].split()) for start, end in dict.fromkeys(spans)]


def is_told(root_causes: Sequence[str], sentences: Sequence[str]) -> bool:
    in_meaning = embed(root_causes) @ embed(sentences).T
    said = [stems(sentence) for sentence in sentences]
    return any(
        (share_found(stems(root), words) + likeness) / 2 >= TOLD
        for root, row in zip(root_causes, in_meaning, strict=True)
        for words, likeness in zip(said, row, strict=True)
    )
