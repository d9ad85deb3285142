"""Fitting and evaluation of the encoder's heads."""
