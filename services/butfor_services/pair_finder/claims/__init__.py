"""Holds each causal claim of a summary against its source, with no key."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby

from butfor_services.pair_finder.claims.evidence import Sentences
from butfor_services.pair_finder.claims.findings import FINDINGS, load_claim_model
from butfor_services.pair_finder.claims.roots import find_root_causes, is_told
from butfor_services.pair_finder.claims.sentences import (
    SummarySentence,
    openings,
    summary_sentences,
)
from butfor_shared.claims import CAUSAL, classify_all
from butfor_shared.claims.weakening import as_association, as_suspicion
from butfor_shared.inference import in_parallel
from butfor_shared.messages import Block
from butfor_shared.messages.summaries import Checked, CheckedClaim, Fault, Status

ROOM = 200
"""How many tokens of the source each claim is held against."""
SOURCES_KEPT = 4


class Source:
    """It is read once, however many summaries are checked. Every method blocks."""

    def __init__(
        self, text: str, blocks: Sequence[Block] = (), root_causes: Sequence[str] | None = None
    ) -> None:
        """`root_causes` are the wordings of its root cause, if those are known."""
        self._text, self._blocks, self._known_roots = text, blocks, root_causes

    def check(self, summary: str) -> Checked:
        sentences = summary_sentences(summary)
        texts = [sentence.words for sentence in sentences]
        strengths = zip(sentences, classify_all(texts), strict=True)
        claims = [sentence for sentence, strength in strengths if strength in CAUSAL]
        roots = self._root_causes
        return Checked(
            summary=summary,
            claims=tuple(self.check_claims(claims)),
            root_cause=roots[0] if roots else None,
            root_cause_kept=is_told(roots, texts) if roots else None,
        )

    def check_claims(self, claims: Sequence[SummarySentence]) -> list[CheckedClaim]:
        """A chain's openings are checked too, since true links can hide a false one."""
        wordings = [
            (claim, words, self._sentences.bearing_on(words, ROOM))
            for claim in claims
            for words in (claim.in_context, *openings(claim.in_context))
        ]
        results = in_parallel(lambda wording: _check(*wording, self._sentences), wordings)
        by_claim = groupby(results, key=lambda result: result.span)
        return [min(group, key=lambda result: result.probability) for _, group in by_claim]

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self._text, self._blocks, load_claim_model().tokens)

    @cached_property
    def _root_causes(self) -> Sequence[str]:
        if self._known_roots is None:
            return find_root_causes(self._text, self._blocks)
        return self._known_roots


@lru_cache(maxsize=SOURCES_KEPT)
def read_source(
    text: str, blocks: tuple[Block, ...], root_causes: tuple[str, ...] | None
) -> Source:
    """A source's summaries, and their rewrites, tend to come together."""
    return Source(text, blocks, root_causes)


def _check(
    claim: SummarySentence, words: str, places: list[int], sentences: Sentences
) -> CheckedClaim:
    """`words` are the claim, or an opening of it. A copy of a sentence needs no model."""
    found = dict.fromkeys(FINDINGS, 0.0)
    if (copied := sentences.place_of(claim.in_context)) is not None:
        places, found["supported"] = [copied], 1.0
    elif places:
        found = load_claim_model().probabilities(sentences.tokens_of(places, ROOM), words)
    faults: dict[Fault, float] = {
        "unsupported": found["unsupported"],
        "reversed": found["reversed"],
        "overstated": found["suspected"] + found["associated"],
    }
    fault = max(faults, key=faults.__getitem__)
    status: Status = "supported" if found["supported"] > 0.5 else fault
    weaken = as_suspicion if found["suspected"] > found["associated"] else as_association
    quote_span = sentences.span_to_quote(places)
    return CheckedClaim(
        claim=claim.words,
        span=claim.span,
        status=status,
        probability=round(found["supported"], 3),
        likeliest_fault=fault,
        quote=sentences.text[slice(*quote_span)],
        quote_span=quote_span,
        weaker=weaken(claim.words) if status == "overstated" else None,
    )
