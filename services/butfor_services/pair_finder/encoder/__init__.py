"""Scores the pairs of a text's given events, with small heads on a frozen text encoder."""
