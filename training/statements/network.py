"""The backbone with low-rank updates, and the heads, as torch fits them."""

import random

import torch
from torch import Tensor, nn
from transformers import AutoModelForQuestionAnswering

from butfor_services.pair_finder.statements.heads import LAYERS, Heads
from butfor_services.pair_finder.statements.windows import Window
from training.low_rank import SCALE, LowRank

PADDING, MASK, MASKED_SHARE = 1, 50264, 0.05
RANK = 16
UPDATED = ("attention.self.query", "attention.self.value", "attention.output.dense")
UPDATED += ("intermediate.dense", "output.dense")


class Network(nn.Module):
    def __init__(self, model: str, revision: str, updated_layers: int) -> None:
        super().__init__()
        answerer = AutoModelForQuestionAnswering.from_pretrained(
            model, revision=revision, attn_implementation="eager"
        )
        self.layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in LAYERS.items()})
        self.layers["answer_words"].load_state_dict(answerer.qa_outputs.state_dict())
        nn.init.constant_(self.layers["answer_peaks"].weight, 0.25)
        nn.init.zeros_(self.layers["answer_peaks"].bias)
        # Left in evaluation mode, since dropout would take a third of the time.
        self.backbone = answerer.roberta.bfloat16().requires_grad_(False)
        for layer in self.backbone.encoder.layer[-updated_layers:]:
            for name in UPDATED:
                layer.set_submodule(name, LowRank(layer.get_submodule(name), RANK))
        self.heads = Heads(dict(self.layers.named_parameters()), torch)

    def forward(self, window: Window) -> Tensor:
        """Its words' vectors, with a few tokens masked at random.

        It is padded to one of a few lengths, for each of which torch compiles its kernels once.
        """
        first = window.words[0].start
        ids = [MASK if random.random() < MASKED_SHARE else token for token in window.ids[first:]]
        padded = torch.tensor([window.ids[:first] + ids + [PADDING] * (-len(window.ids) % 16)])
        states = self.backbone(padded, attention_mask=padded != PADDING).last_hidden_state
        return torch.from_numpy(window.averages()) @ states[0, : len(window.ids)].float()

    def updates(self) -> dict[str, Tensor]:
        """By the name of the backbone's matrix, to which b @ a is added."""
        found = {}
        for name, layer in self.backbone.named_modules():
            if isinstance(layer, LowRank):
                found |= {f"{name}.weight.a": layer.a, f"{name}.weight.b": SCALE * layer.b}
        return found
