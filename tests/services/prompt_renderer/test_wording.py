import pytest
from hypothesis import given
from hypothesis import strategies as st

import butfor
from butfor_services.prompt_renderer.pairs import mark
from butfor_shared.messages import Event
from tests.support import document, labelled


def prompts(provider, record, **options):
    butfor.identify(record, model="openai/m", **options)
    return [call.prompt for call in provider.calls]


def test_every_pair_of_a_document_starts_with_the_same_passage(provider):
    text = "The storm cut the power, so the pumps stopped."
    asked = prompts(provider, document("d", text, ["storm", "cut", "stopped"]), method="two-way")
    assert len(set(asked)) == 12
    assert all(prompt.startswith(f"Passage:\n{text}\n") for prompt in asked)


def test_exact_marks_the_events_and_samples(provider):
    asked = prompts(provider, document(), method="potential-outcomes", exact=True)
    assert all("The <storm> <cut> the power." in prompt for prompt in asked)
    assert [(c.n, c.body["temperature"], "logprobs" in c.body) for c in provider.calls] == [
        (5, 0.7, False)
    ] * 2


def test_the_cause_asked_about_is_the_event_mentioned_first(provider):
    record = document(pairs=[{"a": "e2", "b": "e1"}])
    assert 'Did "storm" cause "cut"?' in prompts(provider, record, method="potential-outcomes")[0]


def test_events_with_the_same_words_are_told_apart(provider):
    text = "On Monday a fire broke out. On Friday a fire broke out."
    events = [{"id": "a", "start": 12, "end": 16}, {"id": "b", "start": 40, "end": 44}]
    (prompt,) = prompts(provider, {"id": "d", "text": text, "events": events}, method="direct")
    assert "- On Monday a [fire]" in prompt
    assert "- On Friday a [fire]" in prompt
    assert 'the first "fire" and the second "fire"' in prompt


def test_template_syntax_in_a_text_stays_text(provider):
    text = "{{ 7*7 }} {% raw %} storm {{passage}}"
    (prompt,) = prompts(provider, document("d", text, ["{{ 7*7 }}", "storm"]), method="direct")
    assert text in prompt
    assert "49" not in prompt


@pytest.mark.parametrize(("causal", "hint"), [(True, "there is not a"), (False, "there is a")])
def test_the_adversarial_hint_is_the_opposite_of_the_label(provider, causal, hint):
    assert hint in prompts(provider, labelled("d", causal), method="adversarial")[0]


def test_own_templates_run_beside_ours_and_share_the_rest(provider, tmp_path):
    (tmp_path / "terse").mkdir()
    (tmp_path / "terse/factual.txt").write_text("{{ passage }}\n{{ a }} led to {{ b }}?")
    result = butfor.identify(
        document(), model="openai/m", method="potential-outcomes", prompts="terse"
    )
    assert {verdict.variant for verdict in result.verdicts} == {"default", "terse"}
    assert len(provider.calls) == 3


@pytest.mark.parametrize(
    ("name", "template", "problem"),
    [
        ("factul.txt", "{{ passage }}", "no template has this name"),
        ("direct.txt", "{{ passage }} {{ label }}", "'label' is undefined"),
        ("direct.txt", "{{ passage }}\n{% if", "line 2"),
        ("direct.txt", "Is it causal?", "must show {{ passage }}"),
    ],
)
def test_a_bad_template_is_refused(provider, tmp_path, name, template, problem):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / name).write_text(template)
    with pytest.raises(butfor.BadInput) as error:
        butfor.identify(document(), model="openai/m", prompts="mine")
    assert problem in str(error.value)
    assert name in str(error.value)


@given(st.lists(st.lists(st.integers(0, 12), min_size=2, max_size=2, unique=True), min_size=2))
def test_marks_surround_the_events_even_if_they_overlap(spans):
    text = "abcdefghijkl"
    events = [Event(id="e", start=a, end=b) for a, b in sorted(map(sorted, spans[:2]))]
    marked, focus = mark(text, *((event.start, event.end) for event in events))
    for event, (start, end) in zip(events, focus, strict=True):
        assert marked[start] + marked[end - 1] == "<>"
        assert marked[start:end].replace("<", "").replace(">", "") == text[event.start : event.end]
