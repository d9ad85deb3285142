"""The forward passes of BERT and DeBERTa-v3 over one sequence, as ONNX graphs."""

from abc import ABC, abstractmethod
from math import log, sqrt
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto

from butfor_shared.inference.graphs import Array, Graph, Value, integers
from butfor_shared.inference.products import float_product, int8_product
from butfor_shared.inference.recipes import Recipe
from butfor_shared.inference.weights import Weights


def build(config: dict[str, Any], checkpoint: Path, recipe: Recipe, path: Path) -> None:
    kinds = {"bert": _Bert, "deberta-v2": _Deberta}
    graph, weights = Graph(path), Weights(checkpoint, recipe.updates)
    graph.save(kinds[config["model_type"]](graph, weights, config, recipe).forward())


class _Transformer(ABC):
    """What they share. They differ in how they tell positions."""

    projections: tuple[str, str, str]
    """The names of a layer's query, key and value."""

    def __init__(
        self, graph: Graph, weights: Weights, config: dict[str, Any], recipe: Recipe
    ) -> None:
        self.graph = graph
        self.op = graph.op
        self.weights = weights
        self.config = config
        self.recipe = recipe
        self.heads: int = config["num_attention_heads"]
        self.head_width: int = config["hidden_size"] // self.heads
        length = self.op("Squeeze", self.op("Shape", "ids"))
        self.places = self.op("Range", np.array(0, np.int64), length, np.array(1, np.int64))

    @abstractmethod
    def embed(self, words: Value) -> Value:
        """The first layer's input before its norm, given the words' vectors."""

    @abstractmethod
    def scores(self, layer: str, query: Value, key: Value) -> Value:
        """Attention's logits (head, token, token), from two of (head, token, head width)."""

    def forward(self) -> dict[str, Value]:
        wanted = self.recipe.layers or (self.config["num_hidden_layers"],)
        words = self.op("Gather", self.weights.stored("embeddings.word_embeddings.weight"), "ids")
        state = self.norm("embeddings", self.embed(self.op("Cast", words, to=TensorProto.FLOAT)))
        states, outputs = {}, {}
        for number in range(max(wanted)):
            state, attention = self.layer(f"encoder.layer.{number}", state)
            states[number + 1] = state
            if self.recipe.attention:
                outputs[f"attention.{number}"] = attention
        outputs["states"] = self.op("Concat", *(states[layer] for layer in wanted), axis=1)
        if self.recipe.classifier:
            first = self.op("Gather", state, np.array(0, np.int64))
            outputs["pooled"] = self.op("Gelu", self.exact_linear("pooler.dense", first))
            outputs["logits"] = self.exact_linear("classifier", outputs["pooled"])
        return outputs

    def layer(self, layer: str, state: Value) -> tuple[Value, Value]:
        joined = self.linear(state, *(f"{layer}.attention.self.{n}" for n in self.projections))
        split = self.op("Reshape", joined, integers(-1, 3, self.heads, self.head_width))
        by_head = self.op("Transpose", split, perm=(1, 2, 0, 3))
        query, key, value = (self.op("Gather", by_head, np.array(n, np.int64)) for n in range(3))
        attention = self.op("Softmax", self.scores(layer, query, key))
        by_token = self.op("Transpose", self.op("MatMul", attention, value), perm=(1, 0, 2))
        state = self.add(f"{layer}.attention.output", self.op("Flatten", by_token), state)
        hidden = self.op("Gelu", self.linear(state, f"{layer}.intermediate.dense"))
        return self.add(f"{layer}.output", hidden, state), attention

    def dot(self, rows: Value, columns: Value, scale: float) -> Value:
        """For each head, the scaled dot product of every row with every column."""
        product = self.op("MatMul", rows, self.op("Transpose", columns, perm=(0, 2, 1)))
        return self.op("Mul", product, np.array(scale, np.float32))

    def add(self, block: str, vectors: Value, residual: Value) -> Value:
        return self.norm(block, self.op("Add", self.linear(vectors, f"{block}.dense"), residual))

    def linear(self, vectors: Value, *names: str) -> Value:
        """Several layers on one input give their outputs side by side."""
        product = int8_product if self.recipe.precision == "int8" else float_product
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names])
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        return self.op("Add", product(self.graph, vectors, matrix), bias)

    def exact_linear(self, name: str, vector: Value) -> Value:
        product = float_product(self.graph, vector, self.weights[f"{name}.weight"])
        return self.op("Add", product, self.weights[f"{name}.bias"])

    def norm(self, block: str, vectors: Value) -> Value:
        scale, shift = (self.weights[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", vectors, scale, shift, epsilon=epsilon)


class _Bert(_Transformer):
    """Positions are added to the words. Every token is of the first segment."""

    projections = ("query", "key", "value")

    def embed(self, words: Value) -> Value:
        positions = self.weights["embeddings.position_embeddings.weight"]
        segment = self.weights["embeddings.token_type_embeddings.weight"][0]
        return self.op("Add", words, self.op("Gather", positions + segment, self.places))

    def scores(self, layer: str, query: Value, key: Value) -> Value:
        return self.dot(query, key, 1 / sqrt(self.head_width))


class _Deberta(_Transformer):
    """Queries and keys also meet a vector for the gap between their two tokens."""

    projections = ("query_proj", "key_proj", "value_proj")

    def __init__(
        self, graph: Graph, weights: Weights, config: dict[str, Any], recipe: Recipe
    ) -> None:
        super().__init__(graph, weights, config, recipe)
        gaps = self.op("Sub", self.op("Unsqueeze", self.places, integers(1)), self.places)
        rows = self.op("Gather", self._rows_by_gap(), gaps)
        # A short text uses only the middle of the table.
        low, high = (self.op(end, rows, keepdims=0) for end in ("ReduceMin", "ReduceMax"))
        one = np.array(1, np.int64)
        self._used = self.op("Range", low, self.op("Add", high, one), one)
        used_rows = self.op("Cast", self.op("Sub", rows, low), to=TensorProto.INT32)
        self._rows = self.op("Expand", used_rows, integers(self.heads, 1, 1))

    def embed(self, words: Value) -> Value:
        return words

    def scores(self, layer: str, query: Value, key: Value) -> Value:
        scale = 1 / sqrt(3 * self.head_width)
        with_gap_keys = self.dot(query, self._gap_vectors(layer, "key_proj"), scale)
        with_gap_queries = self.dot(self._gap_vectors(layer, "query_proj"), key, scale)
        positional = self.op(
            "Add",
            self.op("GatherElements", with_gap_keys, self._rows, axis=2),
            self.op("GatherElements", with_gap_queries, self._rows, axis=1),
        )
        return self.op("Add", self.dot(query, key, scale), positional)

    def _gap_vectors(self, layer: str, projection: str) -> Value:
        """The rows of the table that the text uses, projected: (head, row, head width)."""
        table = self.weights["encoder.rel_embeddings.weight"]
        table -= table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        table = table * self.weights["encoder.LayerNorm.weight"]
        table += self.weights["encoder.LayerNorm.bias"]
        name = f"{layer}.attention.self.{projection}"
        projected = table @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        by_head = projected.reshape(len(table), self.heads, -1).transpose(1, 0, 2)
        return self.op("Gather", by_head, self._used, axis=1)

    def _rows_by_gap(self) -> Array:
        """Near gaps have a row each, and far ones share. Negative gaps index from the end."""
        buckets, longest = self.config["position_buckets"], self.config["max_position_embeddings"]
        near = buckets // 2
        gaps = np.concatenate([np.arange(longest), np.arange(1 - longest, 0)])
        growth = np.log(np.maximum(abs(gaps), near) / near) / log((longest - 1) / near)
        far = np.sign(gaps) * (near + np.ceil(growth * (near - 1)))
        rows: Array = np.where(abs(gaps) <= near, gaps, far).astype(np.int64) + buckets
        return rows
