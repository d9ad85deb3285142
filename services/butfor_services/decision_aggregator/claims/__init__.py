"""Classify a headline or a sentence by the strength of its causal claim."""

from .rules import classify

__all__ = ["classify"]
