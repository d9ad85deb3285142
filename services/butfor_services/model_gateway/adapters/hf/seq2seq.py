"""Encoder-decoder models, such as T5. The encoder reads both ways, so no prefix is shared."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers.modeling_outputs import BaseModelOutput

from butfor_services.model_gateway.adapters import Order
from butfor_services.model_gateway.adapters.hf.engine import Engine, Tokens


class Seq2Seq(Engine):
    def tokenize(self, text: str, system: str) -> list[int]:
        return list(self.tokenizer.encode(f"{system}\n\n{text}" if system else text))

    def room(self, order: Order) -> int:
        return int(self.context)

    def has_room(self, batch: Sequence[Order], order: Order) -> bool:
        lengths = [len(self.encode(each.wording)) for each in (*batch, order)]
        most_tokens = 1600 if self.model.device.type == "cpu" else 16_384
        little_padding = min(lengths) >= 0.85 * max(lengths)
        return little_padding and max(lengths) * len(lengths) <= most_tokens

    def next_logits(self, prompts: Sequence[Tokens]) -> torch.Tensor:
        start = self.tensor([[self.model.generation_config.decoder_start_token_id]] * len(prompts))
        output = self.model(**self.padded(prompts), decoder_input_ids=start, use_cache=False)
        logits: torch.Tensor = output.logits[:, 0]
        return logits

    def generate(self, prompts: Sequence[Tokens], **settings: Any) -> list[list[int]]:
        distinct = list(dict.fromkeys(prompts))
        inputs, rows = self.padded(distinct), [distinct.index(prompt) for prompt in prompts]
        states = self.model.get_encoder()(**inputs).last_hidden_state
        output = self.model.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=states[rows]),
            attention_mask=inputs["attention_mask"][rows],
            **settings,
        )
        return list(output[:, 1:].tolist())
