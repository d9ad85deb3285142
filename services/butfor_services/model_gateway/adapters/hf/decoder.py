"""Decoder models. Tokens that prompts have in common at their start are computed once."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from transformers import DynamicCache

from butfor_services.model_gateway.adapters import Order
from butfor_services.model_gateway.adapters.hf.engine import Engine, Tokens
from butfor_services.model_gateway.adapters.hf.tree import Tree, common_length
from butfor_shared.thinking import without_thinking

MOST_QUESTIONS = 16
"""Attention is computed between all of a batch's questions, so a larger one is slower."""
MOST_TOKENS_HELD = 16_384


class Decoder(Engine):
    def __init__(self, model: Any, tokenizer: Any, context: int | None) -> None:
        super().__init__(model, tokenizer, context)
        self._cache = DynamicCache()
        self._cached: Tokens = ()
        window = getattr(model.config.get_text_config(), "sliding_window", None)
        self.shares_up_to = (window or self.context) if self._can_share() else 0
        if tokenizer.chat_template:
            before_reply = self._chat("Hello", system="").rpartition("Hello")[2]
            self.opens_thought = not without_thinking(f"{before_reply}Yes").endswith("Yes")

    def tokenize(self, text: str, system: str) -> list[int]:
        if self.tokenizer.chat_template:
            return list(self.tokenizer.encode(self._chat(text, system), add_special_tokens=False))
        return list(self.tokenizer.encode(f"{system}\n\n{text}\nAnswer:".removeprefix("\n\n")))

    def _chat(self, text: str, system: str) -> str:
        messages = [{"role": "user", "content": text}]
        if system:
            messages.insert(0, {"role": "system", "content": system})
        chat: str = self.tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, enable_thinking=False, tokenize=False
        )
        return chat

    def room(self, order: Order) -> int:
        return int(self.context - min(order.max_tokens, self.context // 2))

    def has_room(self, batch: Sequence[Order], order: Order) -> bool:
        same_passage = order.wording.passage == batch[0].wording.passage
        if order.probabilities:
            return same_passage and len(batch) < MOST_QUESTIONS
        rows = order.samples + sum(each.samples for each in batch)
        longest = max(len(self.encode(each.wording)) for each in (*batch, order))
        fits = rows * (longest + order.max_tokens) <= MOST_TOKENS_HELD
        # Several samples of different passages would each read their passage again.
        return fits and rows <= 20 and (same_passage or rows == len(batch) + 1)

    def next_logits(self, prompts: Sequence[Tokens]) -> torch.Tensor:
        if max(map(len, prompts)) > self.shares_up_to:
            return self.unshared_logits(prompts)
        return self._shared_logits(prompts)

    def unshared_logits(self, prompts: Sequence[Tokens]) -> torch.Tensor:
        passes = (self.model(self.tensor([p]), use_cache=False, logits_to_keep=1) for p in prompts)
        return torch.stack([output.logits[0, -1] for output in passes])

    def generate(self, prompts: Sequence[Tokens], **settings: Any) -> list[list[int]]:
        shared = 0
        if max(map(len, prompts)) + settings["max_new_tokens"] <= self.shares_up_to:
            shared = self._read_common_start(prompts)
            settings["cache"] = deepcopy(self._cache)
            settings["cache"].batch_repeat_interleave(len(prompts))
        inputs = self.padded(prompts, at=shared)
        output = self.model.generate(**inputs, **settings)
        return list(output[:, inputs["input_ids"].shape[1] :].tolist())

    def _shared_logits(self, prompts: Sequence[Tokens]) -> torch.Tensor:
        shared = self._read_common_start(prompts)
        tree = Tree([prompt[shared:] for prompt in prompts])
        seen = torch.cat([torch.ones(len(tree.tokens), shared, dtype=torch.bool), tree.mask()], 1)
        mask = torch.where(seen, 0.0, torch.finfo(self.model.dtype).min)
        output = self.model(
            input_ids=self.tensor([tree.tokens]),
            position_ids=self.tensor([tree.depths]) + shared,
            attention_mask=mask[None, None].to(self.model.device, self.model.dtype),
            cache=self._cache,
            logits_to_keep=self.tensor(tree.ends),
        )
        self._cache.crop(-len(tree.tokens))
        logits: torch.Tensor = output.logits[0]
        return logits

    def _read_common_start(self, prompts: Sequence[Tokens]) -> int:
        """Leaves in the cache what the prompts share, short of any one's last token."""
        common = prompts[0][: common_length([prompt[:-1] for prompt in prompts])]
        kept = common_length([self._cached, common])
        if kept < len(self._cached):
            self._cache.crop(kept - len(self._cached))
        if kept < len(common):
            self.model(self.tensor([common[kept:]]), cache=self._cache, logits_to_keep=1)
        self._cached = common
        return len(common)

    @torch.inference_mode()
    def _can_share(self) -> bool:
        """Some architectures ignore positions or masks, so sharing is checked before it is used."""
        ends = ("rained, so the match", "rained all day and", "snowed")
        prompts = [tuple(self.tokenizer.encode(f"On that day it {end}")) for end in ends]
        try:
            shared = self._shared_logits(prompts).float().softmax(-1)
        except Exception:
            return False
        error = (shared - self.unshared_logits(prompts).float().softmax(-1)).abs().sum(-1).max()
        return bool(error < (1e-3 if self.model.dtype == torch.float32 else 0.1))
