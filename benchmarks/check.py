"""Measures the keyless check on labelled claims; docs/accuracy.md has the results."""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random

from butfor_services.pair_finder.claims import Source
from butfor_services.pair_finder.claims.sentences import SummarySentence
from butfor_shared.claims import CAUSAL, classify
from butfor_shared.messages.summaries import FAULTS
from training.claims.labels import DEVELOPMENT, read_labels
from training.claims.wordings import claims_of

STATUSES = ("supported", *FAULTS)
NOT_FOUND = "not found"
"""The classifier took it for no claim. That counts as an error, whatever its label."""
SUMMARY = (
    "A bug in third-party logic made the control system unresponsive. Servers shut down because "
    "they overheated. A power cut caused the cooling to fail."
)
TIMED = "post-mortems/evaluate/aws/2019-08-23.txt"


def score(data: Path, part: str, show_errors: bool) -> None:
    sources = list(read_labels("test" if part == "test" else "real", data))
    rng, counts = Random(0), Counter[tuple[str, str]]()
    for labelled in sources if part == "test" else sources[DEVELOPMENT]:
        source = Source(labelled.source.text, labelled.source.blocks)
        for claim, finding in claims_of(labelled, rng):
            label = finding if finding in STATUSES else "overstated"
            [held] = source.check_claims([SummarySentence(claim, (0, len(claim)), claim)])
            status = held.status if classify(claim) in CAUSAL else NOT_FOUND
            counts[label, status] += 1
            if show_errors and status != label:
                print(f"{label}, not {status} ({held.probability}): {claim}\n    {held.quote!r}")

    print(f"{'label':12}", *(f"{status:>12}" for status in (*STATUSES, NOT_FOUND)))
    for label in STATUSES:
        print(f"{label:12}", *(f"{counts[label, s]:12}" for s in (*STATUSES, NOT_FOUND)))

    def share(labels: tuple[str, ...], statuses: tuple[str, ...]) -> float:
        among = [(status, n) for (label, status), n in counts.items() if label in labels]
        return 100 * sum(n for status, n in among if status in statuses) / sum(n for _, n in among)

    passed, caught = share(("supported",), ("supported",)), share(FAULTS, FAULTS)
    print(f"{counts.total()} claims: balanced accuracy {(passed + caught) / 2:.1f}%")
    print(f"false alarms {share(('supported',), FAULTS):.1f}%, misses {100 - caught:.1f}%")
    for fault in FAULTS:
        flagged, named = share((fault,), FAULTS), share((fault,), (fault,))
        print(f"{fault}: caught {flagged:.0f}%, and given that status {named:.0f}%")


def time_check(data: Path) -> None:
    text = " ".join((data / TIMED).read_text().split(" ")[:1000])
    Source(SUMMARY).check(SUMMARY)
    start = time.process_time()
    checked = Source(text).check(SUMMARY)
    seconds = time.process_time() - start
    print(f"{len(checked.claims)} claims on {len(text.split())} words: {seconds:.2f} CPU-seconds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["development", "test", "speed"])
    parser.add_argument(
        "--errors", action="store_true", help="Print each claim that it gets wrong."
    )
    args = parser.parse_args()
    if args.part == "speed":
        time_check(args.data)
    else:
        score(args.data, args.part, args.errors)


if __name__ == "__main__":
    main()
