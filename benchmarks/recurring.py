"""How right the categories and the recurring causes are, on real reports. It needs BUTFOR_DATA.

The settings were chosen on post-mortems/fit, and on a quarter of the PHMSA records and half of the
Wikimedia, GitHub and Azure reports, which are not scored. Set BENCH_RUNS to a folder to keep the
analyses between runs.
"""

import json
import math
import os
from collections import Counter
from itertools import islice, permutations
from pathlib import Path
from random import Random
from statistics import fmean
from zlib import crc32

import butfor
from benchmarks.tools import data_folder, size
from butfor.results.incidents import review
from butfor.run.folder import RunFolder
from butfor_services.dataset_producer.inputs import read_documents
from butfor_services.metrics.themes.findings import lacks_action
from tests.support import ROOT, read_lines
from training.statements.labels import real_reports

LABELS = json.loads((ROOT / "benchmarks/recurring_model_labels.json").read_text())
PHMSA_SCORED, EXAMPLES, DRAWS = size((400, 10, 3), (40, 2, 1))
MOST_REPORTS = size(None, 30)
TUNING_QUARTER, SCORED_QUARTERS = 0, (2, 3)
"""Of the PHMSA records, by a hash. The remaining quarter is for fitting the reading."""
PHMSA = {
    "CORROSION": "External or internal corrosion, rust, pitting or metal loss of the pipe wall",
    "NATURAL FORCE DAMAGE": "Earth movement, heavy rains or floods, lightning, "
    "freezing temperature, snow and ice, high winds, trees",
    "EXCAVATION DAMAGE": "A contractor, third party or operator struck the line while digging, "
    "boring or excavating",
    "OTHER OUTSIDE FORCE DAMAGE": "A car, truck or boat struck the facility, a nearby fire or "
    "explosion, electrical arcing, vandalism or intentional damage",
    "MATERIAL/WELD/EQUIP FAILURE": "A crack or defect in pipe or weld, malfunction of control or "
    "relief equipment, a failed valve, compressor, seal, gasket or fitting",
    "INCORRECT OPERATION": "A mistake by the operator's personnel, a valve left in the wrong "
    "position, equipment not installed properly, a procedure not followed",
}
CLOUD = {
    "config": "A wrong setting, a misconfiguration, a bad configuration change",
    "code change": "A bug or regression in newly deployed code, a faulty software update",
    "overload": "A surge of traffic or requests, too little capacity, exhausted CPU or memory",
    "network": "A failed network device or router, a cut fibre",
    "power": "A loss of power, failed generators, a failure of cooling",
}
CLOUD_LABELS = {
    "payload flood": "overload",
    "excessive flow": "overload",
    "insufficient resource": "overload",
    "fiber cut": "network",
    "network device": "network",
    "power outage": "power",
    "cooling system": "power",
    **{name: name for name in CLOUD},
}
"""The researchers' second and third layers, as the five categories."""


def pipeline_records(data):
    """Those to score, and those to take examples from. No model was fitted on either."""
    labelled = (ROOT / "training/labels").glob("*.jsonl")
    fitted = {label["id"] for file in labelled for label in read_lines(file)}
    scored, others = [], []
    for line, record in enumerate(read_lines(data / "accidents/phmsa.jsonl"), start=1):
        if f"accidents/phmsa.jsonl#{record['id']}" not in fitted:
            quarter = crc32(str(record["id"]).encode()) % 4
            report = {"id": str(line), "text": record.pop("narrative"), "meta": record}
            if quarter in SCORED_QUARTERS:
                scored.append(report)
            elif quarter == TUNING_QUARTER:
                others.append(report)
    return Random(0).sample(scored, PHMSA_SCORED), others


def azure_reports(data):
    for line, record in enumerate(read_lines(data / "post-mortems/evaluate/cloud.jsonl"), start=1):
        passage = record["root cause"].get("details")
        if record["provider"] == "Azure" and passage:
            parts = [record.get(name) or "" for name in ("title", "summary", "details")]
            text = "\n\n".join(parts if passage[:80] in " ".join(parts) else [*parts, passage])
            label = (record["root cause"].get("label") or [{}])[0]
            known = [CLOUD_LABELS.get(label.get(layer)) for layer in ("layer-3", "layer-2")]
            yield {"id": str(line), "text": text, "meta": {"cause": known[0] or known[1]}}


def files_in(folder, *parts):
    """Each is known by its path from the folder."""
    for part in parts:
        for file in sorted((folder / part).rglob("*.*")):
            if file.suffix in (".md", ".pdf", ".txt"):
                document = next(read_documents([file]))
                fields = document.model_dump(include={"text", "blocks", "meta"})
                yield fields | {"id": str(file.relative_to(folder))}


def analysed(name, reports):
    reports = list(islice(reports, MOST_REPORTS))
    return butfor.identify(reports, out=Path(os.environ.get("BENCH_RUNS", "."), name))


def matched(result, descriptions, examples=None, is_scored=lambda graph: True):
    """The shares whose category is the known one: of all, and of those with a root cause."""
    categories = [
        {"name": name, "description": description, "examples": (examples or {}).get(name, [])}
        for name, description in descriptions.items()
    ]
    with RunFolder.open(result.folder) as folder:
        folder.manifest.settings["categories"] = categories
        graphs = [g for g in review(folder).graphs if g.meta["cause"] in descriptions]
    graphs = list(filter(is_scored, graphs))
    right = sum(graph.category == graph.meta["cause"] for graph in graphs)
    rooted = sum(bool(graph.root_causes) for graph in graphs)
    return share(right, len(graphs)), share(right, rooted), len(graphs)


def with_examples(result, others):
    for draw in range(DRAWS):
        shuffled = Random(draw).sample(others, len(others))
        texts = {n: [r["text"] for r in shuffled if r["meta"]["cause"] == n] for n in PHMSA}
        yield matched(result, PHMSA, {name: each[:EXAMPLES] for name, each in texts.items()})


def as_text(of_all, of_rooted, count):
    return f"{of_all:.0%} of {count:.0f}; {of_rooted:.0%} of those given a root cause"


def share(part, whole):
    return part / whole if whole else math.nan


def grouping(result, cause_of, is_scored=lambda graph: True):
    """A repeat is a report whose cause another has too.

    All are grouped, and a pair counts a half for each of its reports that is scored. Grouping the
    scored ones alone would leave out more false pairs than true ones.
    """
    found = result.review
    causes = [cause_of(graph) or graph.id for graph in found.graphs]
    scored = {place for place, graph in enumerate(found.graphs) if is_scored(graph)}
    counts = Counter(causes[place] for place in scored)
    pairs = [(a, b) for group in found.groups for a, b in permutations(group.members, 2)]
    pairs = [(a, b) for a, b in pairs if a in scored]
    right = [(a, b) for a, b in pairs if causes[a] == causes[b]]
    true_pairs = sum(count * (count - 1) // 2 for count in counts.values())
    repeats = sum(count for count in counts.values() if count > 1)
    grouped = {place for pair in right for place in pair}
    similar = [(a, b) for a, others in found.similar.items() for b in others]
    listed = grouped | {place for a, b in similar if causes[a] == causes[b] for place in (a, b)}
    return (
        f"{share(len(right), len(pairs)):.0%} of {len(pairs) / 2:,g} grouped pairs share a cause; "
        f"{share(len(right) / 2, true_pairs):.0%} of {true_pairs:,} true pairs are grouped; "
        f"of {repeats} repeats, {share(len(grouped), repeats):.0%} are grouped with another, and "
        f"{share(len(listed & scored), repeats):.0%} grouped with or listed as similar to another"
    )


def without_action(result, data):
    """On the development reports, where both the labels and the graph have a root cause."""
    graphs = {f"post-mortems/evaluate/{graph.id}": graph for graph in result.graphs}
    counts = Counter()
    for report in real_reports("development", data):
        if report.root_causes and (graph := graphs.get(report.id)) and graph.root_causes:
            addressed = {name for event in report.events for name in event.addresses}
            has_none = addressed.isdisjoint(event.id for event in report.root_causes)
            counts[lacks_action(graph), has_none] += 1
    right = counts[True, True]
    said, labelled = right + counts[True, False], right + counts[False, True]
    return (
        f"of {counts.total()} reports, {said} are said to have none, {share(right, said):.0%} "
        f"rightly; that is {share(right, labelled):.0%} of the {labelled} that have none"
    )


def labelled_cause(name):
    causes = {report: cause for cause, reports in LABELS[name].items() for report in reports}
    return lambda graph: causes.get(graph.id)


def held_out(cause_of):
    """The half that was not studied. The reports of one cause are in the same half."""
    return lambda graph: crc32((cause_of(graph) or graph.id).encode()) % 2 == 1


def operators_cause(graph):
    """The form's finer cause, unless it is a catch-all. Who dug, or which side rusted, is not."""
    cause, finer = graph.meta["cause"], graph.meta["subcause"]
    if cause in ("CORROSION", "EXCAVATION DAMAGE"):
        return cause
    return None if finer.startswith(("OTHER", "MISC", "UNKNOWN")) else finer


def run():
    data = data_folder("accidents", "post-mortems")
    scored, others = pipeline_records(data)
    pipelines = analysed("phmsa", scored)
    yield "PHMSA categories, from descriptions", as_text(*matched(pipelines, PHMSA))
    means = map(fmean, zip(*with_examples(pipelines, others), strict=True))
    yield f"PHMSA categories, with {EXAMPLES} examples of each", as_text(*means)
    yield "PHMSA groups", grouping(pipelines, operators_cause)
    azure, cause_of = analysed("azure", azure_reports(data)), labelled_cause("azure")
    sorted_out = matched(azure, CLOUD, is_scored=held_out(cause_of))
    yield "Azure categories, from descriptions", as_text(*sorted_out)
    yield "Azure groups", grouping(azure, cause_of, held_out(cause_of))
    outages = analysed("blind", files_in(data / "post-mortems/evaluate", "wikimedia", "github"))
    cause_of = labelled_cause("wikimedia-and-github")
    yield "Wikimedia and GitHub groups", grouping(outages, cause_of, held_out(cause_of))
    yield "Their root causes with no action item", without_action(outages, data)
    post_mortems = analysed("post-mortems", files_in(data / "post-mortems/fit", "."))
    yield "Post-mortem groups (tuned on)", grouping(post_mortems, labelled_cause("post-mortems"))
