"""Everything that travels between services."""

from butfor_shared.messages.base import SCHEMA_VERSION, Frozen, Message
from butfor_shared.messages.calibrations import Calibration, Rule, Scores
from butfor_shared.messages.control import GatewayState, SweepState
from butfor_shared.messages.documents import Block, Document, Event, Pair, Role, Text
from butfor_shared.messages.graphs import Graph
from butfor_shared.messages.items import Abstract, EventPair, Item, Opened, Scenario
from butfor_shared.messages.links import Link
from butfor_shared.messages.progress import Expected, Submitted
from butfor_shared.messages.questions import (
    Answer,
    Arm,
    Ask,
    Call,
    Evidence,
    Form,
    Prompt,
    Reply,
    Request,
    Sample,
    Usage,
    Wording,
)
from butfor_shared.messages.sweeps import TEMPERATURE, Method, Sweep, Variant
from butfor_shared.messages.verdicts import Claim, Verdict

__all__ = [
    "SCHEMA_VERSION",
    "TEMPERATURE",
    "Abstract",
    "Answer",
    "Arm",
    "Ask",
    "Block",
    "Calibration",
    "Call",
    "Claim",
    "Document",
    "Event",
    "EventPair",
    "Evidence",
    "Expected",
    "Form",
    "Frozen",
    "GatewayState",
    "Graph",
    "Item",
    "Link",
    "Message",
    "Method",
    "Opened",
    "Pair",
    "Prompt",
    "Reply",
    "Request",
    "Role",
    "Rule",
    "Sample",
    "Scenario",
    "Scores",
    "Submitted",
    "Sweep",
    "SweepState",
    "Text",
    "Usage",
    "Variant",
    "Verdict",
    "Wording",
]
