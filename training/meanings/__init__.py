"""Fits the kinds of fault: python -m training.meanings"""
