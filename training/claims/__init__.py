"""Fits the claim classifier and the claim checker. README.md has the commands."""
