from functools import lru_cache

import torch
import transformers

from butfor_services.model_gateway.adapters.hf.decoder import Decoder
from butfor_services.model_gateway.adapters.hf.engine import Engine
from butfor_services.model_gateway.adapters.hf.seq2seq import Seq2Seq


@lru_cache(maxsize=2)
def load(source: str, context: int | None = None) -> Engine:
    """Puts the model on a GPU if there is one. Code that comes with a model is never run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    has_encoder = config.is_encoder_decoder
    auto = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    # Most CPUs are many times slower in half precision.
    dtype = torch.float32 if device.type == "cpu" else "auto"
    model = auto.from_pretrained(source, dtype=dtype, trust_remote_code=False).to(device).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    return (Seq2Seq if has_encoder else Decoder)(model, tokenizer, context)
