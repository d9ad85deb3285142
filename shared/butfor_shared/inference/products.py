"""The product of tokens' vectors with a matrix of weights, where an encoder spends its time."""

from pathlib import Path

import numpy as np

from butfor_shared.inference.graphs import RUNTIME_DOMAIN, Array, Graph, Value, integers

_BLOCK = 32
_LARGEST = np.array(127, np.float32)
_ZERO_POINT = np.array(128, np.uint8)
_ONE = np.array(1, np.float32)
_TINY = np.array(1e-12, np.float32)


def float_product(graph: Graph, vectors: Value, weights: Array) -> Value:
    """`vectors` is (token, in) and `weights` is (out, in)."""
    return graph.op("MatMul", vectors, weights.T)


def int8_product(graph: Graph, vectors: Value, weights: Array) -> Value:
    """The same in bytes, with a scale for each token and for each output.

    A few of an encoder's dimensions are far larger than the rest, and would use up a byte's
    range. Rotating both factors alike spreads those out, and leaves the product as it was.
    """
    rotation = _hadamard(_BLOCK)
    width = weights.shape[1]
    weights = (weights.reshape(-1, _BLOCK) @ rotation).reshape(-1, width)
    weight_scales = np.abs(weights).max(axis=1) / _LARGEST + _TINY
    weight_bytes = np.rint(weights.T / weight_scales).astype(np.int8)

    blocks = graph.op("MatMul", graph.op("Reshape", vectors, integers(-1, _BLOCK)), rotation)
    rotated = graph.op("Reshape", blocks, integers(-1, width))
    peaks = graph.op("ReduceMax", graph.op("Abs", rotated), integers(1))
    scales = graph.op("Add", graph.op("Div", peaks, _LARGEST), _TINY)
    vector_bytes = graph.op("QuantizeLinear", graph.op("Div", rotated, scales), _ONE, _ZERO_POINT)
    return graph.op("Mul", _byte_product(graph, vector_bytes, weight_bytes, weight_scales), scales)


def build_probe(path: Path) -> None:
    """A graph whose `error` is zero where the CPU gets the largest product of bytes right."""
    graph = Graph(path)
    rows = graph.op("Gather", np.full((1, _BLOCK), 255, np.uint8), "ids")
    weights, scales = np.full((_BLOCK, _BLOCK), 127, np.int8), np.ones(_BLOCK, np.float32)
    product = _byte_product(graph, rows, weights, scales)
    graph.save({"error": graph.op("Sub", product, np.array(_BLOCK * 127 * 127, np.float32))})


def _byte_product(graph: Graph, vectors: Value, weights: Array, weight_scales: Array) -> Value:
    inputs = (vectors, weights, _ONE, weight_scales, _ZERO_POINT, np.array(0, np.int8))
    return graph.op("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)


def _hadamard(size: int) -> Array:
    """A rotation that gives each of a power of two dimensions an equal share of every other."""
    matrix: Array = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.kron(matrix, [[1, 1], [1, -1]])
    return np.asarray(matrix / np.sqrt(size), np.float32)
