"""Batches orders for one loaded model. Everything here blocks."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch

from butfor_services.model_gateway.adapters import Order, Output
from butfor_services.model_gateway.failures import Failure, TooLong
from butfor_shared.messages import Sample, Usage, Wording

Tokens = tuple[int, ...]
SPELLINGS = ("yes", "Yes", "YES", "no", "No", "NO")


class Engine(ABC):
    def __init__(self, model: Any, tokenizer: Any, context: int | None) -> None:
        self.model, self.tokenizer = model, tokenizer
        config = model.config.get_text_config()
        stated = [
            getattr(config, name, None) for name in ("max_position_embeddings", "n_positions")
        ]
        self.context = context or min(filter(None, stated), default=tokenizer.model_max_length)
        self.encode = lru_cache(maxsize=256)(self._encode)
        ends = model.generation_config.eos_token_id
        self.ends = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None}
        self.pad = min(self.ends) if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        specials = {*tokenizer.all_special_tokens}
        specials |= {t.content for t in tokenizer.added_tokens_decoder.values() if t.special}
        self._specials = re.compile("|".join(map(re.escape, specials)) or "(?!)")
        self._fillers = {self.pad, tokenizer.unk_token_id, tokenizer.bos_token_id}
        self.opens_thought = False
        """Whether the chat template leaves the model in the middle of a thought."""
        self._answers = {
            ids[0]: word
            for spelling in SPELLINGS
            for word in (spelling, f" {spelling}")
            if len(ids := tokenizer.encode(word, add_special_tokens=False)) == 1
        }

    @abstractmethod
    def tokenize(self, text: str, system: str) -> list[int]: ...

    @abstractmethod
    def room(self, order: Order) -> int:
        """The most tokens that this order's prompt may have."""

    @abstractmethod
    def has_room(self, batch: Sequence[Order], order: Order) -> bool:
        """Whether an order of the same kind is worth adding to the batch."""

    @abstractmethod
    def next_logits(self, prompts: Sequence[Tokens]) -> torch.Tensor: ...

    @abstractmethod
    def generate(self, prompts: Sequence[Tokens], **settings: Any) -> list[list[int]]: ...

    @torch.inference_mode()
    def run_some(self, orders: Sequence[Order]) -> dict[int, Output | Failure]:
        """Answers the oldest order and those that batch well with it, by their index."""
        too_long = {i: failure for i, order in enumerate(orders) if (failure := self._fit(order))}
        if too_long:
            return dict(too_long)
        batch = {0: orders[0]}
        for index, order in enumerate(orders[1:], start=1):
            if _kind(order) == _kind(orders[0]) and self.has_room([*batch.values()], order):
                batch[index] = order
        run = self._weigh if orders[0].probabilities else self._sample
        return dict(zip(batch, run([*batch.values()]), strict=True))

    def _encode(self, wording: Wording) -> Tokens:
        # A control token that the text happens to spell must stay text.
        text = self._specials.sub(lambda found: f"{found[0][0]} {found[0][1:]}", wording.whole)
        return tuple(self.tokenize(text, wording.system))

    def _fit(self, order: Order) -> TooLong | None:
        length, room = len(self.encode(order.wording)), self.room(order)
        if length <= room:
            return None
        rest = len(self.encode(order.wording.model_copy(update={"passage": ""})))
        fits = 0.95 * (room - rest) / max(1, length - rest)
        return TooLong(f"{length} tokens, where {room} fit", max(0.0, fits))

    def _weigh(self, orders: Sequence[Order]) -> list[Output]:
        prompts = [self.encode(order.wording) for order in orders]
        distinct = list(dict.fromkeys(prompts))
        logprobs = self.next_logits(distinct).float().log_softmax(-1)[:, [*self._answers]]
        found = dict(zip(distinct, logprobs.tolist(), strict=True))
        return [
            Output(
                samples=(),
                usage=Usage(input=len(prompt), output=1),
                temperature=order.temperature,
                first_token=dict(zip(self._answers.values(), found[prompt], strict=True)),
                thought=self.opens_thought,
            )
            for order, prompt in zip(orders, prompts, strict=True)
        ]

    def _sample(self, orders: Sequence[Order]) -> list[Output]:
        first = orders[0]
        prompts = [self.encode(order.wording) for order in orders for _ in range(order.samples)]
        torch.manual_seed(hash((first.seed, prompts[0])))
        # The model's own defaults would cut off the tail of the distribution being measured.
        sampling = {"temperature": first.temperature, "top_k": 0, "top_p": 1.0}
        rows = iter(
            self.generate(
                prompts,
                max_new_tokens=min(first.max_tokens, self.context // 2),
                do_sample=first.temperature > 0,
                num_beams=1,
                repetition_penalty=1.0,
                pad_token_id=self.pad,
                eos_token_id=sorted(self.ends),
                **(sampling if first.temperature else {}),
            )
        )
        return [self._output(order, [next(rows) for _ in range(order.samples)]) for order in orders]

    def _output(self, order: Order, rows: list[list[int]]) -> Output:
        lengths = [next((i for i, t in enumerate(row) if t in self.ends), len(row)) for row in rows]
        samples = tuple(
            Sample(
                text=self._decode(row[:length]),
                truncated=length == len(row),
            )
            for row, length in zip(rows, lengths, strict=True)
        )
        usage = Usage(input=len(self.encode(order.wording)), output=sum(lengths))
        return Output(samples, usage, order.temperature, thought=self.opens_thought)

    def _decode(self, tokens: list[int]) -> str:
        """Control tokens stay, since they may be all that marks where a thought ends."""
        text = str(self.tokenizer.decode([t for t in tokens if t not in self._fillers]))
        return f"<think>{text}" if self.opens_thought else text

    def padded(self, rows: Sequence[Tokens], at: int | None = None) -> dict[str, torch.Tensor]:
        """The rows made equally long, with the padding at index `at`, or at the end."""
        width = max(map(len, rows))
        ids, mask = [], []
        for row in rows:
            cut, gap = len(row) if at is None else at, width - len(row)
            ids.append([*row[:cut], *[self.pad] * gap, *row[cut:]])
            mask.append([1] * cut + [0] * gap + [1] * (len(row) - cut))
        return {"input_ids": self.tensor(ids), "attention_mask": self.tensor(mask)}

    def tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self.model.device)


def _kind(order: Order) -> object:
    return order.probabilities or (order.temperature, order.max_tokens)
