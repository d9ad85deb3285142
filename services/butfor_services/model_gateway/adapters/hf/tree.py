"""Packs prompts into one sequence in which every shared start appears once."""

from collections.abc import Sequence

import torch


class Tree:
    """A trie, laid out so that each token comes after its parent and attends to its ancestors."""

    def __init__(self, prompts: Sequence[Sequence[int]]) -> None:
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self.ends: list[int] = []
        self._paths: list[list[int]] = []
        nodes: dict[tuple[int, int], int] = {}
        for prompt in prompts:
            path: list[int] = []
            for depth, token in enumerate(prompt):
                node = nodes.setdefault((path[-1] if path else -1, token), len(self.tokens))
                if node == len(self.tokens):
                    self.tokens.append(token)
                    self.depths.append(depth)
                path.append(node)
            self._paths.append(path)
            self.ends.append(path[-1])

    def mask(self) -> torch.Tensor:
        on_one_path = torch.zeros(len(self.tokens), len(self.tokens), dtype=torch.bool)
        for path in map(torch.tensor, self._paths):
            on_one_path[path[:, None], path] = True
        return on_one_path.tril()


def common_length(rows: Sequence[Sequence[int]]) -> int:
    low, high = min(map(tuple, rows)), max(map(tuple, rows))
    return next((i for i, token in enumerate(low) if token != high[i]), len(low))
