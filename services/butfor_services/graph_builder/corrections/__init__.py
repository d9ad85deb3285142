"""The user's corrections to a run's graphs."""

from butfor_services.graph_builder.corrections.applying import DoesNotApply, correct
from butfor_services.graph_builder.corrections.entries import NONE, Correction, read_corrections

__all__ = ["NONE", "Correction", "DoesNotApply", "correct", "read_corrections"]
