"""Fits the model that reads raw reports."""
