"""Every Prometheus metric that the services export. Only code that runs on Kafka imports this."""

from typing import NamedTuple

from prometheus_client import Counter, Gauge, Histogram

MESSAGES = Counter("butfor_messages", "Messages taken from a topic.", ["topic"])
DEAD_LETTERS = Counter("butfor_dead_letters", "Messages that could not be handled.", ["topic"])
REBALANCES = Counter("butfor_rebalances", "Times that partitions were assigned.", ["topic"])

ATTEMPTS = Counter("butfor_attempts", "Attempts to call a model, by outcome.", ["model", "outcome"])
LATENCY = Histogram(
    "butfor_call_seconds",
    "How long a model's successful calls took.",
    ["model"],
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300),
)
TOKENS = Counter("butfor_tokens", "Tokens paid for. Input includes cached.", ["model", "kind"])
COST = Counter("butfor_cost_dollars", "US dollars spent, where the price is known.", ["model"])
PAUSED = Gauge("butfor_model_paused", "1 from when a model is stopped until it answers.", ["model"])

LAG = Gauge("butfor_lag", "Records that a topic's consumer group has not finished.", ["topic"])


class SweepGauge(NamedTuple):
    """A gauge that is computed from the ledger. Its first label, `sweep`, is implied."""

    name: str
    meaning: str
    labels: tuple[str, ...] = ()


class Reading(NamedTuple):
    gauge: SweepGauge
    labels: tuple[str, ...]
    value: float


ROW = ("task", "subset", "method", "model", "variant")
FIGURE = (*ROW, "bound")
"""`bound` is `value`, or `low` or `high` for the ends of the 95% interval."""

VERDICTS = SweepGauge("butfor_sweep_verdicts", "Verdicts expected, done and failed.", ("state",))
OPEN = SweepGauge("butfor_sweep_open", "1 while verdicts are still to come.")
LEFT_OUT = SweepGauge("butfor_sweep_left_out", "Verdicts in no figure, for the limits on labels.")
OA = SweepGauge("butfor_oa", "Balanced accuracy, in percent.", FIGURE)
CBI = SweepGauge("butfor_cbi", "CBI as the report gives it, in points.", FIGURE)
LEAN = SweepGauge("butfor_lean", "Signed CBI with the subsets pooled, in points.", FIGURE)
JUDGED_CAUSAL = SweepGauge("butfor_judged_causal", "Percent of pairs judged causal.", ROW)
UNDECIDED = SweepGauge("butfor_undecided", "Percent of verdicts with no readable answer.", ROW)
ILLUSION = SweepGauge("butfor_illusion", "Mean size of the score where no effect is.", FIGURE)
SENSITIVITY = SweepGauge("butfor_sensitivity", "Score for real effects less null ones.", FIGURE)
CAUSAL_HEADLINES = SweepGauge("butfor_causal_headlines", "Percent that claim a cause.", FIGURE)
REPORTS = SweepGauge(
    "butfor_reports", "Reports, by what was found of their root cause.", ("finding",)
)
ROOT_CAUSES = SweepGauge(
    "butfor_root_causes", "Reports by their root cause's category.", ("category",)
)
WITHOUT_ACTION = SweepGauge(
    "butfor_root_causes_without_action", "Those whose root cause has no action item.", ("category",)
)
DELTA_P = SweepGauge(
    "butfor_delta_p",
    "Percentiles of P1 - P2, to the nearest 0.01.",
    ("task", "method", "model", "variant", "percentile"),
)
UNREADABLE = SweepGauge("butfor_unreadable", "Percent of samples that can't be read.", ("model",))
