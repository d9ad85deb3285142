"""Time the encoder on ever longer reports: python -m training.evaluate_speed"""

import resource
import time
from argparse import ArgumentParser
from itertools import accumulate, cycle, takewhile

import torch

from butfor_services.pair_finder.encoder import Encoder
from training.markup import TEXTS, read_texts


def report_of(words: int) -> str:
    texts = [marked.text for marked in read_texts(TEXTS / "train" / "long-postmortems.txt")]
    lines = [line for text in texts for line in text.splitlines()]
    totals = takewhile(lambda n: n <= words, accumulate(len(line.split()) for line in cycle(lines)))
    return "\n".join(line for _, line in zip(totals, cycle(lines), strict=False))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", type=int, nargs="*", default=[1000, 10_000, 25_000])
    lengths = parser.parse_args().words
    encoder = Encoder()
    encoder.read(report_of(300))
    for text in map(report_of, lengths):
        start, cpu = time.perf_counter(), time.process_time()
        reading = encoder.read(text)
        scores = reading.score(reading.candidates())
        reading.same_event()
        print(
            f"{len(text.split())} words, {len(reading.events)} events, {len(scores)} pairs:"
            f" {time.perf_counter() - start:.1f} s on {torch.get_num_threads()} threads,"
            f" {time.process_time() - cpu:.1f} CPU s,"
            f" peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB"
        )


if __name__ == "__main__":
    main()
