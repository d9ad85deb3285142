"""Finds the statements of a raw report, their roles and their likely links."""
