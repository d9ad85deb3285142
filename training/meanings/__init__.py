"""Fits the model that tells kinds of fault: python -m training.meanings"""
