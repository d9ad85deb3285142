"""Words the questions about summaries: to write one, to rewrite it, and about each claim in it."""

from collections.abc import Iterator

from butfor_services.prompt_renderer.templating import fill
from butfor_shared.messages import Item, Variant, Wording
from butfor_shared.messages.proposals import FollowUp
from butfor_shared.messages.summaries import Checked, GivenSummary, Summaries

FINDINGS = {
    "overstated": "claims more than the report establishes",
    "reversed": "has cause and effect the wrong way round",
    "unsupported": "is not borne out by the report",
}


def word_summary(
    item: Item, subject: Summaries, template: str, variant: Variant, follow_up: FollowUp | None
) -> Wording:
    if follow_up is None:
        return fill(template, variant, item.text)
    if isinstance(subject, GivenSummary):
        [checked] = subject.checked
        claim = next(claim for claim in checked.claims if claim.claim == follow_up.about)
        return fill(template, variant, item.text, (claim.quote_span,), claim=claim.claim)
    draft = subject.check_of(follow_up.about)
    assert draft
    return fill(template, variant, item.text, summary=draft.summary, findings=[*_findings(draft)])


def _findings(draft: Checked) -> Iterator[str]:
    for claim in draft.faulty:
        yield f'"{claim.claim}" {FINDINGS[claim.status]}. The report says: "{claim.quote}"'
    if draft.root_cause_kept is False:
        yield f'It leaves out the root cause: "{draft.root_cause}"'
