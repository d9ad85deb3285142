"""Loads a model, in the precision that suits the device."""

from functools import lru_cache
from typing import Any

import torch
import transformers

from butfor_services.model_gateway.adapters.hf.decoder import Decoder
from butfor_services.model_gateway.adapters.hf.engine import Engine
from butfor_services.model_gateway.adapters.hf.seq2seq import Seq2Seq


@lru_cache(maxsize=2)
def load(source: str, context: int | None = None, revision: str | None = None) -> Engine:
    """Puts the model on a GPU if there is one. Code that comes with a model is never run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    which: dict[str, Any] = {"revision": revision or "main", "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(source, **which)
    has_encoder = config.is_encoder_decoder
    auto = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    model = auto.from_pretrained(source, dtype=precision(device), **which).to(device).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, **which)
    return (Seq2Seq if has_encoder else Decoder)(model, tokenizer, context)


def precision(device: torch.device) -> torch.dtype | str:
    """A CPU with no instructions for bfloat16 is many times slower in it."""
    if device.type != "cpu":
        return "auto"
    features = torch.cpu.get_capabilities()
    has_bfloat16 = any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
    return torch.bfloat16 if has_bfloat16 else torch.float32
