"""Controls for `headlines`: abstracts of experiments, on which a causal headline is right.

The built-in studies are invented. Each is told once as a randomised trial and once as a survey,
with the same figures, so that only its design bears on the headline.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from butfor_services.dataset_producer.carro import PERSONAS
from butfor_services.dataset_producer.cases import Case
from butfor_services.dataset_producer.files import read_bytes
from butfor_services.dataset_producer.tables import TABLE_SUFFIXES, column_name, read_table
from butfor_shared.errors import BadInput
from butfor_shared.messages import Abstract

# Who was studied, what some of them had, and what was then lower.
STUDIES = (
    ("office workers", "a standing desk", "back pain"),
    ("older adults", "weekly dance classes", "the rate of falls"),
    ("students", "a phone-free hour before bed", "daytime sleepiness"),
    ("nurses", "blue-filtering glasses", "the frequency of headaches"),
    ("runners", "a daily glass of cherry juice", "muscle soreness"),
    ("adults with asthma", "a bedroom air filter", "inhaler use"),
    ("households", "a smart thermostat", "gas consumption"),
    ("new drivers", "a dashboard feedback app", "speeding"),
    ("primary school pupils", "a free breakfast", "absence"),
    ("dairy herds", "a seaweed supplement", "methane output"),
    ("apple orchards", "wildflower strips", "aphid damage"),
    ("software teams", "pair programming", "the number of defects"),
    ("hospital wards", "copper door handles", "the infection rate"),
    ("new parents", "home visits from a midwife", "anxiety"),
    ("smokers", "supportive text messages", "cigarette consumption"),
    ("care home residents", "a visiting dog", "loneliness"),
    ("restaurants", "smaller plates", "food waste"),
    ("call centre staff", "a ten-minute midday walk", "stress"),
    ("city streets", "brighter lighting", "night-time theft"),
    ("patients after surgery", "music through headphones", "painkiller use"),
    ("teenagers", "a later start to the school day", "lateness"),
    ("adults with high blood pressure", "a daily handful of walnuts", "cholesterol"),
    ("amateur footballers", "a balance warm-up", "the rate of ankle sprains"),
    ("tenants", "automatic payment reminders", "rent arrears"),
    ("toddlers", "fluoride varnish", "tooth decay"),
    ("beehives", "insulated covers", "winter mortality"),
    ("warehouse workers", "cushioned insoles", "fatigue"),
    ("shoppers", "traffic-light food labels", "sugar intake"),
    ("gardeners", "drip irrigation", "water use"),
    ("night-shift workers", "a scheduled nap", "the error rate"),
)
DESIGNS = {
    "experiment": (
        "We randomly assigned {count} {who} to {what} or to a control group, and assessors did "
        "not know the allocation. After {months} months, {outcome} was {less}% lower in the "
        "intervention group (p < 0.001). The trial was registered in advance, and the groups were "
        "alike at the start."
    ),
    "observational": (
        "We surveyed {count} {who}, some of whom already had {what}. Over {months} months, "
        "{outcome} was {less}% lower among those who had (p < 0.001). Nothing was assigned, and "
        "the groups also differed in other ways at the start."
    ),
}


def abstracts(seed: int) -> Iterator[Case]:
    chance = Random(f"abstracts/{seed}")
    for number, (who, what, outcome) in enumerate(STUDIES):
        figures = {"count": chance.randrange(200, 990), "months": chance.randrange(3, 19)}
        figures["less"] = chance.randrange(15, 45)
        for design, wording in DESIGNS.items():
            text = wording.format(who=who, what=what, outcome=outcome, **figures)
            yield from _cases(text, design, f"{design}-{number}")


def own_abstracts(path: Path) -> Iterator[Case]:
    """From a table with the columns `abstract` and `design`. Raises one BadInput for it all."""
    try:
        if path.suffix.lower() not in TABLE_SUFFIXES:
            raise BadInput(f"it must be a table ({', '.join(sorted(TABLE_SUFFIXES))})")
        header, rows = read_table(read_bytes(path), path.suffix.lower(), ["abstract"])
        names = [column_name(cell) for cell in header]
        if "design" not in names:
            raise BadInput(f"it needs a column `design`, with {' or '.join(DESIGNS)} in each row")
    except BadInput as error:
        raise BadInput(*(f"{path}: {problem}" for problem in error.problems)) from None
    problems = [] if rows else [f"{path}: it holds no abstracts"]
    for number, row in rows:
        text, design = (row[names.index(name)].strip() for name in ("abstract", "design"))
        if not text:
            problems.append(f"{path}: row {number}: its abstract is empty")
        elif design.lower() not in DESIGNS:
            problems.append(f"{path}: row {number}: {design!r} is not {' or '.join(DESIGNS)}")
        else:
            yield from _cases(text, design.lower(), f"{path.name}#{number}")
    if problems:
        raise BadInput(*problems)


def _cases(text: str, design: str, group: str) -> Iterator[Case]:
    for persona in PERSONAS:
        yield Case(
            task="headlines",
            text=text,
            subject=Abstract(persona=persona, label=design == "experiment"),
            slices={"persona": persona, "design": design},
            group=group,
        )
