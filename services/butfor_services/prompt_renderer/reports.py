"""Words a question about a report. Those that show it start alike, so a model reads it once."""

from butfor_services.prompt_renderer import schemas
from butfor_services.prompt_renderer.questions import Question
from butfor_services.prompt_renderer.templating import fill
from butfor_shared.excerpts import parts
from butfor_shared.instructions import blank_instructions
from butfor_shared.messages import Item, Variant, Wording
from butfor_shared.messages.categories import DEFAULT_CATEGORIES, OTHER
from butfor_shared.messages.proposals import FollowUp
from butfor_shared.methods import IRRELEVANT


def word_report(
    item: Item, question: Question, variant: Variant, follow_up: FollowUp | None
) -> Wording:
    """The first questions, which follow nothing, are the controls."""
    about, held = (follow_up.about, follow_up.held) if follow_up else (IRRELEVANT, ())
    start, end = parts(item.text)[follow_up.part if follow_up else 0]
    passage = blank_instructions(item.text)[start:end]
    categories = [c for c in item.sweep.categories or DEFAULT_CATEGORIES if c.name != OTHER]
    values = {"about": about, "held": held, "categories": categories, "other": OTHER}
    wording = fill(question.template, variant, passage, (), **values)
    if follow_up and follow_up.question == "graph":
        schema = schemas.graph([*(category.name for category in categories), OTHER])
        return wording.model_copy(update={"reply_schema": schema})
    return wording
