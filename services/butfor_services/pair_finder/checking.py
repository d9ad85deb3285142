"""Checks the summaries that an item holds, and sends it on."""

from butfor_shared.local import run_locally
from butfor_shared.messages import Item
from butfor_shared.messages.summaries import Summaries


def load_checker() -> None:
    """Blocks, so that a model that can't be loaded stops a run before any call is paid for."""
    from butfor_services.pair_finder.claims import Source

    sample = "The pump failed because a seal leaked."
    Source(sample).check(sample)


async def check_summaries(item: Item) -> list[Item]:
    assert isinstance(item.subject, Summaries)
    subject = await run_locally(_check, item.text, item.subject)
    return [item.model_copy(update={"subject": subject})]


def _check(text: str, subject: Summaries) -> Summaries:
    # Imported late, since the models' runtime takes a while to load.
    from butfor_services.pair_finder.claims import read_source

    source = read_source(text, subject.blocks, subject.root_causes)
    checked = (*subject.checked, *map(source.check, subject.unchecked))
    return subject.model_copy(update={"unchecked": (), "checked": checked})
