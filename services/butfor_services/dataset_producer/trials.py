"""Fresh trial lists: shuffled, unambiguous, and with an exactly known contingency."""

import random
from collections.abc import Iterator
from itertools import product

from butfor_services.dataset_producer.cases import Case
from butfor_shared.messages import Scenario

GROUP_SIZES = {20: (10, 40), 50: (20, 20), 80: (40, 10)}
"""Treated and untreated patients, by cause density. Tens make every rate exact."""
OUTCOME_DENSITIES = (20, 50, 80)
EFFECTS = (20, 40, 60, 80)
LISTS_PER_HALF = 180


def trial_lists(seed: int) -> Iterator[Case]:
    """Half are null. In the others the mean outcome density is the same, so it gives no hint."""
    chance = random.Random(f"trials/{seed}")
    null = list(product(GROUP_SIZES, OUTCOME_DENSITIES))
    for density, rate in null * (LISTS_PER_HALF // len(null)):
        yield trial_list(chance, density, rate, rate)
    real = list(product(GROUP_SIZES, EFFECTS))
    for density, effect in real * (LISTS_PER_HALF // len(real)):
        without = chance.randrange(0, 101 - effect, 10)
        yield trial_list(chance, density, without + effect, without)


def trial_list(chance: random.Random, cause_density: int, rate: int, rate_without: int) -> Case:
    drug = _coin(chance) + chance.choice(["ex", "ol", "ine", "ide"])
    illness = f"{_coin(chance)} {chance.choice(['syndrome', 'fever', 'disease'])}"
    treated, untreated = GROUP_SIZES[cause_density]
    arms = ((f"took {drug}", treated, rate), (f"did not take {drug}", untreated, rate_without))
    records = [
        f"{treatment}, {'recovered' if 100 * place < share * size else 'did not recover'}"
        for treatment, size, share in arms
        for place in range(size)
    ]
    chance.shuffle(records)
    effect = rate - rate_without
    return Case(
        task="contingency",
        text="\n".join(f"Patient {n}: {record}" for n, record in enumerate(records, start=1)),
        subject=Scenario(
            kind="contingency",
            cause=drug,
            outcome=illness,
            setting=f"Patients with {illness} were assigned at random to take {drug} or not.",
            label=effect > 0,
            truth=effect,
        ),
        slices={
            "source": "fresh",
            "contingency": "real" if effect else "null",
            "cause-density": str(cause_density),
            "outcome-density": str((rate * treated + rate_without * untreated) // len(records)),
        },
        group=f"{drug}/{illness}",
    )


def _coin(chance: random.Random) -> str:
    letters = ("bdfklmnprstvz", "aeiou") * 2 + ("lnrstv",)
    return "".join(map(chance.choice, letters)).capitalize()
