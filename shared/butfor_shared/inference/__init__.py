"""Runs frozen text encoders from the model hub on ONNX Runtime, with no torch.

Importing it takes a few tenths of a second, so import it where a model is loaded.
"""

from butfor_shared.inference.checkpoints import Checkpoint
from butfor_shared.inference.network import Network, Output
from butfor_shared.inference.recipes import Recipe
from butfor_shared.inference.sessions import in_parallel, open_session

__all__ = ["Checkpoint", "Network", "Output", "Recipe", "in_parallel", "open_session"]
