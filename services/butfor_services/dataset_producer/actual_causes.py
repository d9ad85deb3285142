"""The suite `actual-causes`: stories from known causal models, and stories that people judged."""

import json
import re
from collections.abc import Iterator

from butfor_services.dataset_producer.cases import Case
from butfor_services.dataset_producer.corpora import locate
from butfor_services.dataset_producer.incidents import incidents
from butfor_shared.halpern_pearl import actual_causes
from butfor_shared.ids import digest
from butfor_shared.messages.proposals import Story
from butfor_shared.settings import Settings

TASK = "actual-causes"
PUBLISHED = re.compile(
    r"[^\n]*\n(?P<story>.*)\s(?P<question>(?:Did|Does|Is|Was) [^?]*\?)\s*Options:", re.DOTALL
)


def stories(settings: Settings) -> Iterator[Case]:
    yield from fresh_stories(settings)
    yield from _judged_by_people(settings)


def fresh_stories(settings: Settings) -> Iterator[Case]:
    """Two questions about each. The label is what the Halpern-Pearl definition makes of it."""
    for incident in incidents(settings.seed):
        causes, outcome = actual_causes(incident.model, "outcome"), incident.names["outcome"]
        for event in incident.asked:
            name = incident.names[event]
            subject = Story(
                question=f"Did {name} cause {outcome}?",
                cause=name,
                outcome=outcome,
                label=any(event in cause for cause in causes),
            )
            yield _case(incident.text, subject, incident.case)


def _judged_by_people(settings: Settings) -> Iterator[Case]:
    """BIG-Bench Hard's causal judgement task. The label is the answer that most people gave."""
    file = locate("causal-judgement", settings) / "causal-judgement/causal_judgement.json"
    for example in json.loads(file.read_bytes())["examples"]:
        found = PUBLISHED.match(example["input"])
        assert found, "the corpus's digest fixes its form"
        question = found["question"]
        subject = Story(
            question=question,
            cause=f'the act or event that "{question}" asks about',
            outcome="the outcome in that question",
            label=example["target"] == "Yes",
        )
        case = "people on intent" if "intention" in question else "people on causes"
        yield _case(found["story"], subject, case)


def _case(text: str, subject: Story, case: str) -> Case:
    return Case(task=TASK, text=text, subject=subject, slices={"case": case}, group=digest(text))
