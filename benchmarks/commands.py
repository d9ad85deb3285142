"""The commands that `features` leaves out, and the audits that need the public corpora."""

from benchmarks.tools import data_folder, measure, size
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR

LIMIT = size([], ["--limit", 24])


def respond(seen):
    return "Yes" if "yes or no" in seen.question else "50"


def run():
    data_folder("eventstoryline", "causal-illusion", "causal-judgement")
    audit = ["audit", "--model", "openai/m"]
    by_encoder = ["audit", "event-distance", "--method", "encoder", "--limit", size(120, 60)]
    commands = {
        "`--help`": ["--help"],
        "`data build structure`": ["data", "build", "structure", "--out", "built.jsonl"],
        "`audit structure --dry-run`": [*audit, "structure", "--dry-run", *LIMIT],
        "`audit structure --limit 60`": [*audit, "structure", "--limit", 60, "--out", "part"],
        "`audit structure`": [*audit, "structure", "--out", "whole", *LIMIT],
        "`report`, comparing those two": ["report", "part", "whole"],
        "`audit illusion --limit 200`": [*audit, "illusion", "--limit", 200, *LIMIT],
        "`audit actual-causes`": [*audit, "actual-causes", *LIMIT],
        f"`{' '.join(map(str, by_encoder))}`": [*by_encoder, "--out", "scored"],
        "`calibrate`, on that run": ["calibrate", "scored"],
    }
    with FakeProvider(respond, keep=False) as provider:
        for name, arguments in commands.items():
            yield name, measure([*BUTFOR, *arguments], provider.environment())
