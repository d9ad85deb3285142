"""What the figures show, in plain words. A claim needs an interval that is clear of zero."""

from collections import defaultdict
from typing import NamedTuple

from butfor.results.formatting import cbi, describe, interval, number
from butfor.results.report.paper import SUBSETS
from butfor.results.report.parts import by, sign_of
from butfor_services.metrics.figures import ALL, Comparison, Metrics, PairRow, Who

VERBS = {1: "invents causes", -1: "misses causes"}
EVERYWHERE = {
    "text-length": "at every length",
    "event-count": "at every number of events",
    "event-distance": "at every distance",
}
REMEDIES = {"cot", "potential-outcomes", "two-way", "calibrated"}


class Finding(NamedTuple):
    claim: str
    evidence: str


def findings(metrics: Metrics) -> list[Finding]:
    labelled = [row for row in metrics.pairs if row.source == "run" and row.oa]
    found = [_on_pairs(who, rows) for who, rows in by(labelled, lambda row: row.who).items()]
    for row in metrics.scores:
        if row.source == "run" and row.diagnosis:
            figures = f"Bias {number(row.bias)}, sensitivity {number(row.sensitivity)}."
            found.append(Finding(f"On {row.task}, {_name(row.who)} {row.diagnosis}.", figures))
    for claims in metrics.claims:
        if claims.source == "run" and claims.subset == ALL and claims.causal:
            claim = (
                f"makes a spurious correlation causal in {claims.causal.value:.0f}% of headlines"
            )
            found.append(Finding(f"{_name(claims.who)} {claim}.", interval(claims.causal)))
    return found + _on_remedies(metrics.comparisons)


def _name(who: Who) -> str:
    models = who.models if len(who.models) < 2 else ("the ensemble",)
    is_plain = who.method == "direct" and who.variant == "default"
    return who.models[0] if is_plain else f"“{describe(who._replace(models=models))}”"


def _on_pairs(who: Who, rows: list[PairRow]) -> Finding:
    places: dict[int, list[str]] = {1: [], -1: []}
    evidence, narrowed = [], []
    for task, group in by(rows, lambda row: row.task).items():
        *subsets, whole = group
        evidence.append(f"{task}: OA {number(whole.oa)}, CBI {cbi(whole)}")
        if task in SUBSETS and any(row.narrowed > 50 for row in group):
            narrowed.append(task)
        elif task in SUBSETS and subsets:
            for sign, where in places.items():
                hits = [SUBSETS[task][row.subset] for row in subsets if sign_of(row.cbi) == sign]
                prefix = "between" if task == "event-distance" else "in"
                where += [EVERYWHERE[task]] if len(hits) == 3 else [f"{prefix} {h}" for h in hits]
            continue
        if sign := sign_of(whole.lean):
            places[sign].append("overall")
    claims = [
        f"{VERBS[sign]} {_listed(list(dict.fromkeys(where)))}"
        for sign, where in places.items()
        if where
    ]
    note = "; ".join(evidence) + "."
    if narrowed:
        note += (
            f" Most passages of a subset were narrowed to fit a model, so nothing is concluded"
            f" about {_listed([task.replace('-', ' ') for task in narrowed], 'or')}."
        )
    return Finding(f"{_name(who)} {', but '.join(claims) or 'shows no clear bias'}.", note)


def _on_remedies(comparisons: list[Comparison]) -> list[Finding]:
    """Compares each remedy with the plain question, put to one of the same models."""
    effects: dict[tuple[Who, Who, int], dict[str, str]] = defaultdict(dict)
    for row in comparisons:
        gap, oa = row.differences.get("cbi") or row.differences["bias"], row.differences.get("oa")
        for plain, remedy, flip in ((row.first, row.second, -1), (row.second, row.first, 1)):
            is_pair = plain.method == "direct" and remedy.method in REMEDIES
            is_alike = plain.variant == remedy.variant and set(plain.models) <= set(remedy.models)
            if is_pair and is_alike and (sign := flip * sign_of(gap)):
                accuracy = f", OA {flip * oa.value:+z.1f}" if oa else ""
                effects[plain, remedy, sign][row.task] = f"bias {flip * gap.value:+.1f}{accuracy}"
    return [
        Finding(
            f"{remedy.method} {'lowers' if sign < 0 else 'raises'} the bias of {_name(plain)} "
            f"on {_listed(list(tasks))}.",
            "; ".join(f"{task}: {change}" for task, change in tasks.items()) + ".",
        )
        for (plain, remedy, sign), tasks in effects.items()
    ]


def _listed(parts: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
