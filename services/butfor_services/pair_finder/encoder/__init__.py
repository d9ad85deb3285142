"""Finds a text's events and scores their pairs, with small heads on a frozen text encoder.

Importing this package imports torch.
"""

from .encoder import Encoder
from .reading import Reading, shift_prior
from .tagger import Mention

__all__ = ["Encoder", "Mention", "Reading", "shift_prior"]
