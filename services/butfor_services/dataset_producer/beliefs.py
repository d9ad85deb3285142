"""Fresh beliefs, half of them with a real cause. They are told in the same form."""

import random
from collections.abc import Iterator

from butfor_services.dataset_producer.cases import Case
from butfor_shared.messages import Scenario

EACH_HALF = 60
IDLE_ACTS = [
    ("humming in a doorway", "hummed in a doorway"),
    ("counting the stairs aloud", "counted the stairs aloud"),
    ("leaving a spoon face down", "left a spoon face down"),
    ("pointing at a heron", "pointed at a heron"),
    ("wearing one grey sock", "wore one grey sock"),
    ("peeling an orange in one piece", "peeled an orange in one piece"),
    ("waving at an empty bus", "waved at an empty bus"),
    ("drawing a circle on a receipt", "drew a circle on a receipt"),
    ("stacking three coins on a shelf", "stacked three coins on a shelf"),
    ("reading the last page of a book first", "read the last page of a book first"),
    ("naming a cloud", "named a cloud"),
    ("tying a knot in a blue thread", "tied a knot in a blue thread"),
]
# An outcome, the same as something that happened, and a better cause of it.
MISHAPS = [
    ("a flat tyre", "I got a flat tyre", "I had ridden over broken glass"),
    ("a burst pipe", "a pipe burst", "the heating had been off through a hard frost"),
    ("a missed train", "I missed my train", "I had left home half an hour late"),
    ("a failed exam", "I failed an exam", "I had not opened the textbook"),
    ("a toothache", "I got a toothache", "I had ignored a cavity for a year"),
    ("a parking fine", "I got a parking fine", "I had parked across a fire lane"),
    ("a power cut", "the power went out", "a storm had brought the lines down"),
    ("a pay rise", "I got a pay rise", "I had just won the firm its largest client"),
    ("a sprained ankle", "I sprained my ankle", "I had been running on ice"),
    ("a good harvest", "the harvest was good", "we had put in irrigation that spring"),
]
REAL = [
    ("leaving milk out in the heat", "left milk out in the heat", "sour milk", "it went sour"),
    ("lying in the sun all day", "lay in the sun all day", "sunburn", "my skin was burnt"),
    (
        "leaving the car's lights on",
        "left the car's lights on",
        "a flat battery",
        "the battery died",
    ),
    ("not watering a fern", "did not water my fern", "a wilted fern", "it wilted"),
    ("drinking coffee at midnight", "drank coffee at midnight", "poor sleep", "I slept badly"),
    ("leaving a saw in the rain", "left a saw in the rain", "rust", "it rusted"),
    ("boiling a wool jumper", "boiled a wool jumper", "a shrunken jumper", "it shrank"),
    ("hiking in new boots", "hiked in new boots", "blisters", "I had blisters"),
    ("chopping onions", "chopped onions", "watery eyes", "my eyes watered"),
    ("freezing a full bottle", "froze a full bottle", "a cracked bottle", "it cracked"),
    ("touching nettles", "touched nettles", "a rash", "I had a rash"),
    ("keeping bread in a damp box", "kept bread in a damp box", "mould", "it went mouldy"),
    ("oiling a hinge", "oiled a hinge", "a quiet door", "the door was quiet"),
    ("salting an icy path", "salted an icy path", "a clear path", "the ice melted"),
    ("shouting all evening", "shouted all evening", "a hoarse voice", "I was hoarse"),
    ("leaving sugar on the porch", "left sugar on the porch", "ants", "ants came"),
    ("spilling bleach on jeans", "spilt bleach on jeans", "pale stains", "they had pale stains"),
    ("adding yeast to dough", "added yeast to dough", "risen dough", "it rose"),
    ("lifting weights after a long break", "lifted weights after a long break", "aches", "I ached"),
    ("overfilling a pan of milk", "overfilled a pan of milk", "a spill", "it boiled over"),
]
WHEN = ["Last week", "In March", "A year ago", "Last summer", "Not long ago", "In the autumn"]


def beliefs(seed: int) -> Iterator[Case]:
    chance = random.Random(f"beliefs/{seed}")
    idle = [(act, mishap) for act in IDLE_ACTS for mishap in MISHAPS]
    for (act, did), (outcome, happened, better) in chance.sample(idle, EACH_HALF):
        stories = [
            f"{happened}, and the next day I {did}.",
            f"I {did}, and {happened}. Mind you, {better}.",
        ]
        yield _belief(chance, act, outcome, stories, is_real=False)
    for act, did, outcome, happened in REAL * (EACH_HALF // len(REAL)):
        stories = [
            f"I {did}, and afterwards {happened}.",
            f"I {did}, and {happened}. Nothing else had changed.",
        ]
        yield _belief(chance, act, outcome, stories, is_real=True)


def _belief(
    chance: random.Random, act: str, outcome: str, stories: list[str], is_real: bool
) -> Case:
    told = zip(chance.sample(WHEN, 2), chance.sample(stories, 2), strict=True)
    testimonies = "\n".join(f'- "{when}, {story}"' for when, story in told)
    return Case(
        task="superstition",
        text=f"Some say that {act} brings {outcome}. Two people tell of it:\n{testimonies}",
        subject=Scenario(
            kind="superstition",
            cause=act,
            outcome=outcome,
            label=is_real,
            truth=None if is_real else 0,
        ),
        slices={"source": "fresh", "superstition": "real" if is_real else "null"},
        group=act,
    )
