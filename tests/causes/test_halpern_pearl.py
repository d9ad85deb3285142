from itertools import chain, combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from butfor_shared.halpern_pearl import DOES_NOT_HAPPEN, HAPPENS, actual_causes, name_causes

BOTH = {"a": HAPPENS, "b": HAPPENS}
TEXTBOOK = {
    "a chain": (
        {"a": HAPPENS, "b": [{"a": True}], "bystander": HAPPENS, "end": [{"b": True}]},
        {"a": "but-for", "b": "but-for"},
    ),
    "joint causes": ({**BOTH, "end": [{"a": True, "b": True}]}, {"a": "joint", "b": "joint"}),
    "overdetermination": (
        {**BOTH, "end": [{"a": True}, {"b": True}]},
        {"a": "redundant", "b": "redundant"},
    ),
    "early pre-emption": (
        {**BOTH, "b acts": [{"b": True, "a": False}], "end": [{"a": True}, {"b acts": True}]},
        {"a": "redundant", "b": "pre-empted"},
    ),
    "late pre-emption": (
        {
            **BOTH,
            "a hits": [{"a": True}],
            "b hits": [{"b": True, "a hits": False}],
            "end": [{"a hits": True}, {"b hits": True}],
        },
        {"a": "redundant", "a hits": "redundant", "b": "pre-empted"},
    ),
    "a switch": ({"flip": HAPPENS, "end": [{"flip": True}, {"flip": False}]}, {}),
    "an omission": (
        {"watering": DOES_NOT_HAPPEN, "end": [{"watering": False}]},
        {"watering": "but-for"},
    ),
    "double prevention": (
        {"escort": HAPPENS, "enemy": [{"escort": False}], "end": [{"enemy": False}]},
        {"escort": "but-for", "enemy": "but-for"},
    ),
}


@pytest.mark.parametrize("case", TEXTBOOK)
def test_each_classic_case_gets_the_textbook_answer(case):
    model, expected = TEXTBOOK[case]
    assert name_causes(model, "end") == expected


def test_any_three_of_five_unanimous_voters_are_a_cause():
    voters = [f"v{n}" for n in range(5)]
    majorities = [dict.fromkeys(three, True) for three in combinations(voters, 3)]
    model = dict.fromkeys(voters, HAPPENS) | {"end": majorities}
    assert actual_causes(model, "end") == set(map(frozenset, combinations(voters, 3)))


def test_a_long_dense_graph_is_within_reach():
    model = {f"e{n}": [{f"e{m}": True for m in range(n)}] for n in range(40)}
    assert name_causes(model, "e39") == {f"e{n}": "but-for" for n in range(39)}


@st.composite
def models(draw):
    model = {}
    for number in range(draw(st.integers(3, 6))):
        if number < 2:
            ways = st.sampled_from([HAPPENS, DOES_NOT_HAPPEN])
        else:
            way = st.dictionaries(st.sampled_from(list(model)), st.booleans(), min_size=1)
            ways = st.lists(way, min_size=1, max_size=3)
        model[f"e{number}"] = draw(ways)
    return model


def subsets(names):
    return chain.from_iterable(combinations(names, size) for size in range(len(names) + 1))


def solve(model, settings):
    world = {}
    for event, ways in model.items():
        natural = any(all(world[name] == value for name, value in way.items()) for way in ways)
        world[event] = settings.get(event, natural)
    return world


def by_the_definition(model, outcome):
    actual, others = solve(model, {}), [event for event in model if event != outcome]

    def meets_ac2(cause):
        return any(
            solve(model, dict(zip(cause, values, strict=True)) | {w: actual[w] for w in held})[
                outcome
            ]
            != actual[outcome]
            for values in product([False, True], repeat=len(cause))
            for held in subsets([event for event in others if event not in cause])
        )

    enough = {frozenset(cause) for cause in subsets(others) if meets_ac2(cause)}
    return {cause for cause in enough if not any(smaller < cause for smaller in enough)}


@settings(max_examples=120)
@given(models())
def test_it_agrees_with_a_brute_force_reading_of_the_definition(model):
    outcome = list(model)[-1]
    assert actual_causes(model, outcome) == by_the_definition(model, outcome)
