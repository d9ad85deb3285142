"""Which of butfor's own weights and templates a sweep uses."""

from butfor_services.dataset_producer import Source
from butfor_services.pair_finder.checking import load_checker
from butfor_services.pair_finder.scoring import load_models, needs_encoder, weights_digest
from butfor_services.prompt_renderer.variants import folder_digest
from butfor_shared.claims import load_classifier
from butfor_shared.faults.kinds import load_tuned_embedder
from butfor_shared.messages import Sweep

SUMMARY_KINDS = {"assignment", "given-summary"}


def load_weights(sweep: Sweep, source: Source) -> None:
    """Blocks. Weights that are missing must stop a run before any call is paid for."""
    has_reports = source.without_events > 0
    has_given_events = "pair" in source.items and source.parts > source.without_events
    scores_pairs = needs_encoder(sweep.methods, has_events=True)
    load_models(for_reports=has_reports, for_given_events=has_given_events and scores_pairs)
    if has_reports:
        load_tuned_embedder()
    if source.items.keys() & SUMMARY_KINDS:
        load_checker()
    if "headline" in source.items:
        load_classifier()


def digest_of_used(sweep: Sweep, source: Source) -> str:
    """Covers the weights and the special templates. It is empty if the sweep uses none."""
    digests = []
    if needs_encoder(sweep.methods, has_events=not source.without_events):
        digests.append(weights_digest())
    reads_reports = sweep.models and source.without_events
    if reads_reports or "actual-cause" in sweep.methods or "story" in source.items:
        digests.append(folder_digest("causes"))
    if source.items.keys() & SUMMARY_KINDS:
        digests.append(folder_digest("summary"))
    return "".join(digests)
