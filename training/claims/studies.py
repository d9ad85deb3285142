"""Invented abstracts, on which a causal headline is right only if the study was an experiment."""

from collections.abc import Iterator
from random import Random

from training.claims.wordings import split_wordings

# An exposure as a noun, what the exposed did, and an outcome.
TOPICS = [
    topic.split("/")
    for topic in split_wordings("""
        green tea/drank green tea/blood pressure | yoga/practised yoga/insomnia
        cycling to work/cycled to work/sick leave | aspirin/took aspirin/cancer risk
        gardening/gardened/depression | fish/ate fish/memory loss | tutoring/had a tutor/dropout
        meditation/meditated/chronic pain | volunteering/volunteered/mortality
        video gaming/played video games/aggression | a home loan/had a mortgage/job mobility
        sauna use/used a sauna/heart disease | red wine/drank red wine/inflammation
        night work/worked nights/fertility | vaping/vaped/lung function | choir singing/sang/mood
        a standing order/saved automatically/debt | sunscreen/wore sunscreen/skin ageing
        antibiotic use/took antibiotics/gut diversity | reading/read daily/cognitive decline
        a cash grant/received a grant/child poverty | swimming/swam weekly/joint pain
    """)
]
DESIGNS = {
    "associated": split_wordings("""
        We surveyed {n} people. | In a poll of {n} workers, | We followed a cohort of {n} women.
        We analysed the records of {n} patients. | In a cross-sectional study of {n} students,
        Among {n} questionnaire respondents, | In this observational study, | Census data show that
        A study of {n} men found that | We interviewed {n} residents about their habits.
    """),
    "supported": split_wordings("""
        We randomly assigned {n} people to {x} or a control. | In a randomised trial of {n} adults,
        {n} volunteers were allocated by lottery to {x} or usual care. | In a controlled experiment,
        In this double-blind, placebo-controlled trial,
        Participants were randomised to {x} or not.
    """),
}
RESULTS = split_wordings("""
    those who {did} had {less} {y} than those who did not. | people who {did} reported {less} {y}.
    {y} was {k}% {lower} in the group that {did}. | participants who {did} showed {lower} {y}.
    {y} was significantly {lower} with {x} (p < 0.01).
""")
ASIDES = ("", "", " The result was similar in men and women.", " Follow-up lasted two years.")
HEADLINES = {
    "lower": split_wordings("""
        {x} reduces {y} | {x} cuts {y} | {x} lowers {y}, study finds | {x} leads to less {y}.
        How {x} brings down {y} | {x} caused a drop in {y}. | {y} fell because of {x}.
    """),
    "higher": split_wordings("""
        {x} increases {y} | {x} boosts {y} | {x} raises {y}, study finds | {x} causes more {y}.
        How {x} drives up {y} | {x} led to a rise in {y}. | {y} rose because of {x}.
    """),
}


def studies(count: int, rng: Random) -> Iterator[tuple[str, str, str]]:
    """An abstract, a claim about it, and its finding."""
    for _ in range(count):
        (exposure, did, outcome), (_, _, other) = rng.sample(TOPICS, 2)
        finding = rng.choice(["associated", "associated", "supported"])
        way, opposite = rng.sample(list(HEADLINES), 2)
        design, result = rng.choice(DESIGNS[finding]), rng.choice(RESULTS)
        values = {"n": rng.randrange(80, 9000), "k": rng.randrange(8, 40), "x": exposure}
        values |= {"did": did, "y": outcome, "lower": way}
        values["less"] = "less" if way == "lower" else "more"
        design, result = design.format(**values), result.format(**values)
        abstract = f"{design} {_capital(result) if design.endswith('.') else result}"
        if rng.random() < 0.08:
            way, finding = opposite, "unsupported"
        elif rng.random() < 0.08 and other != outcome:
            outcome, finding = other, "unsupported"
        claim = rng.choice(HEADLINES[way]).format(x=exposure, y=outcome)
        yield abstract + rng.choice(ASIDES), _capital(claim), finding


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
