"""Fits the heads that score the pairs of given events."""
