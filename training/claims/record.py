"""Classes the recorded headlines of Carro et al. once, so that no audit has to."""

import argparse
import json
from pathlib import Path

from butfor_services.dataset_producer.carro import headlines
from butfor_services.sampler.reading import read_sample
from butfor_shared.claims import RECORDED, classify_afresh, key_of
from butfor_shared.messages import Sample
from butfor_shared.messages.verdicts import CLAIMS


def recorded_headlines(data: Path) -> list[str]:
    """As an audit reads them."""
    replies = {reply for case in headlines(data) for reply in case.meta["recorded"].values()}
    read = {read_sample(Sample(text=reply), "text", False) for reply in replies}
    return sorted(headline for headline in read if isinstance(headline, str))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    keys: dict[str, list[str]] = {claim: [] for claim in CLAIMS}
    for headline in recorded_headlines(parser.parse_args().data):
        keys[classify_afresh(headline)].append(key_of(headline))
    RECORDED.write_text(json.dumps(keys, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
