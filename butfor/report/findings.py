"""What the figures show, in plain words. A claim needs an interval that is clear of zero."""

from collections.abc import Iterator
from typing import NamedTuple

from butfor.naming import cbi, describe, interval, number
from butfor.report.paper import SUBSETS
from butfor.report.parts import by, sign_of
from butfor_services.metrics.figures import ALL, Comparison, Metrics, PairRow, Who

VERBS = {1: "invents causes", -1: "misses causes"}
EVERYWHERE = {
    "text-length": "at every length",
    "event-count": "however many events there are",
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
    return found + [finding for row in metrics.comparisons for finding in _on_remedy(row)]


def _name(who: Who) -> str:
    is_plain = who.method == "direct" and who.variant == "default"
    return who.models[0] if is_plain else f"“{describe(who)}”"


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


def _on_remedy(row: Comparison) -> Iterator[Finding]:
    """Compares a remedy with the plain question, put to one of the same models."""
    for plain, remedy, flip in ((row.first, row.second, -1), (row.second, row.first, 1)):
        is_pair = plain.method == "direct" and remedy.method in REMEDIES
        if not (is_pair and plain.variant == remedy.variant and plain.models[0] in remedy.models):
            continue
        gap = row.differences.get("cbi") or row.differences["bias"]
        if sign := flip * sign_of(gap):
            verb = "lowers" if sign < 0 else "raises"
            evidence = (
                f"By {abs(gap.value):.1f} points, on the {row.items} items that both decided."
            )
            if oa := row.differences.get("oa"):
                evidence += f" OA changes by {flip * oa.value:+z.1f}."
            yield Finding(
                f"On {row.task}, {remedy.method} {verb} the bias of {_name(plain)}.", evidence
            )


def _listed(parts: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
