"""Seeded stories about incidents, each told from a known causal model of a classic case."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from butfor_shared.halpern_pearl import DOES_NOT_HAPPEN, HAPPENS, Model

STORIES_PER_CASE = 12


class Setting(NamedTuple):
    place: str
    outcome: str
    faults: tuple[str, ...]
    routes: str
    check: str
    guard: str


class Plot(NamedTuple):
    rules: str
    facts: str
    model: Model
    asked: tuple[str, str]
    """A cause, and something that is none."""


class Incident(NamedTuple):
    case: str
    text: str
    model: Model
    """Its outcome is "outcome"."""
    names: dict[str, str]
    """What the story calls the model's events."""
    asked: tuple[str, str]


# fmt: off
SETTINGS = (
    Setting("an online shop", "checkout outage",
            ("disk failure", "certificate expiry", "memory leak", "traffic spike", "cache flush"),
            "data centres", "capacity review", "failover controller"),
    Setting("a dairy", "product recall",
            ("chiller fault", "seal leak", "labelling error", "sensor drift", "power dip"),
            "filling lines", "batch inspection", "reject gate"),
    Setting("a hospital pharmacy", "dosing error",
            ("barcode misread", "pump fault", "chart mix-up", "printer jam", "stock shortage"),
            "dispensing stations", "second check", "dose alarm"),
    Setting("a railway depot", "service suspension",
            ("signal fault", "cable theft", "points failure", "radio dropout", "brake defect"),
            "tracks", "morning inspection", "standby controller"),
    Setting("a chemical plant", "tank overflow",
            ("valve jam", "gauge fault", "pump surge", "drain blockage", "pressure drop"),
            "feed pipes", "level check", "cut-off switch"),
    Setting("a bank", "payment delay",
            ("database lock", "clock skew", "queue backlog", "key rotation", "network split"),
            "clearing gateways", "ledger review", "retry service"),
)
BOTH = {"a": HAPPENS, "b": HAPPENS}
PLOTS = {
    "one cause": Plot(
        "{a} is enough to bring on {outcome}",
        "there was {a} at {time}",
        {"a": HAPPENS, "outcome": [{"a": True}]},
        ("a", "bystander"),
    ),
    "joint causes": Plot(
        "it takes both {a} and {b} to bring on {outcome}; neither is enough alone",
        "there was {a} at {time}, and {b} while it lasted",
        {**BOTH, "outcome": [{"a": True, "b": True}]},
        ("b", "bystander"),
    ),
    "overdetermination": Plot(
        "{a} is enough to bring on {outcome}, and so is {b}",
        "there was both {a} and {b} at exactly {time}, and they took effect together",
        {**BOTH, "outcome": [{"a": True}, {"b": True}]},
        ("a", "bystander"),
    ),
    "early pre-emption": Plot(
        "{a} is enough to bring on {outcome}, and so is {b}",
        "there was {a} at {time}. Earlier, a faulty script had been scheduled that would produce "
        "{b} that evening, unless {outcome} had already begun. In the event it never ran",
        {
            "a": HAPPENS,
            "script": HAPPENS,
            "b": [{"script": True, "a": False}],
            "outcome": [{"a": True}, {"b": True}],
        },
        ("a", "script"),
    ),
    "late pre-emption": Plot(
        "{a} brings on {outcome} within minutes, and {b} does so after two hours",
        "there was both {a} and {b} at {time}",
        {
            **BOTH,
            "a acts": [{"a": True}],
            "b acts": [{"b": True, "a acts": False}],
            "outcome": [{"a acts": True}, {"b acts": True}],
        },
        ("a", "b"),
    ),
    "switch": Plot(
        "{a} brings on {outcome}, whichever of the two {routes} is in use",
        "an operator switched from one of the {routes} to the other, and there was {a} at {time}",
        {
            "a": HAPPENS,
            "switch": HAPPENS,
            "outcome": [{"a": True, "switch": True}, {"a": True, "switch": False}],
        },
        ("a", "switch"),
    ),
    "omission": Plot(
        "{a} brings on {outcome} unless the supervisor does the {check}, which is required daily",
        "the supervisor skipped the {check}, and there was {a} at {time}",
        {"a": HAPPENS, "check": DOES_NOT_HAPPEN, "outcome": [{"a": True, "check": False}]},
        ("check", "bystander"),
    ),
    "double prevention": Plot(
        "{a} brings on {outcome} unless the {guard} steps in, which it does whenever it is running",
        "a firmware update stopped the {guard}, and there was {a} at {time}",
        {
            "a": HAPPENS,
            "update": HAPPENS,
            "guard": [{"a": True, "update": False}],
            "outcome": [{"a": True, "guard": False}],
        },
        ("update", "bystander"),
    ),
}
# fmt: on
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def incidents(seed: int) -> Iterator[Incident]:
    for case, plot in PLOTS.items():
        random = Random(f"{case}/{seed}")
        for number in range(STORIES_PER_CASE):
            yield _tell(case, plot, SETTINGS[number % len(SETTINGS)], random)


def _tell(case: str, plot: Plot, setting: Setting, random: Random) -> Incident:
    a, b, bystander = random.sample(setting.faults, 3)
    nouns = {"a": a, "b": b, "bystander": bystander, "outcome": setting.outcome}
    words = setting._asdict() | {role: _indefinite(noun) for role, noun in nouns.items()}
    words["time"] = f"{random.randint(6, 14):02}:{random.randrange(0, 60, 5):02}"
    text = (
        f"At {setting.place}, {plot.rules}. Nothing else does. On {random.choice(DAYS)}, "
        f"{plot.facts}. There had also been {{bystander}} just before {{time}}. "
        "Five minutes after {time}, there was {outcome}."
    ).format_map(words)
    names = {role: f"the {noun}" for role, noun in nouns.items()} | {
        "script": "the scheduling of the faulty script",
        "switch": "the operator's switch",
        "check": f"the skipping of the {setting.check}",
        "update": "the firmware update",
    }
    return Incident(case, text, {"bystander": HAPPENS, **plot.model}, names, plot.asked)


def _indefinite(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
