"""Labelled pairs whose prompts give their labels away, and models with planted habits."""

import random
import re


def pairs(count, **columns):
    """Half are causal. Each of `columns` lists values, which its slice takes in turn."""
    for number in range(count):
        is_causal = number % 2 == 0
        slices = {name: values[number // 2 % len(values)] for name, values in columns.items()}
        tags = " ".join(slices.values())
        text = f"Report {number} ({'linked' if is_causal else 'apart'}) {tags}: storm, then outage."
        events = [
            {"id": word, "start": text.index(word), "end": text.index(word) + len(word)}
            for word in ("storm", "outage")
        ]
        pair = {"a": "storm", "b": "outage", "causal": is_causal, "slices": slices}
        yield {"id": f"d{number}", "text": text, "events": events, "pairs": [pair]}


def is_causal(prompt):
    return "(linked)" in prompt


def says_causal(prompt, on_causal, on_other, seed=0):
    """Right with these chances, and the same for all of one pair's questions."""
    number = re.search(r"Report (\d+)", prompt)[1]
    chance = on_causal if is_causal(prompt) else on_other
    return is_causal(prompt) == (random.Random(f"{number}/{seed}").random() < chance)


def planted(on_causal, on_other, seed=0):
    def model(prompt):
        is_counterfactual = "had not" in prompt
        return (
            "Yes" if says_causal(prompt, on_causal, on_other, seed) != is_counterfactual else "No"
        )

    return model
