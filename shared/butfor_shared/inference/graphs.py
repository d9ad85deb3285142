"""Writes an ONNX graph node by node."""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Array = NDArray[Any]
Value = str
"""The name of a tensor in the graph."""

RUNTIME_DOMAIN = "com.microsoft"

_OPSET, _IR_VERSION = 20, 9
_PAGE_BYTES = 4096


class Graph:
    """Its input is `ids`, one sequence of tokens.

    Large constants go straight to a file beside `path`, so that building never holds a whole model.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._weights = path.with_suffix(".weights")
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._names = (f"v{number}" for number in count())

    def op(self, kind: str, *inputs: Value | Array, domain: str = "", **attributes: Any) -> Value:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        result = next(self._names)
        self._nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result

    def constant(self, array: Array) -> Value:
        name = next(self._names)
        if array.nbytes < _PAGE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        with self._weights.open("ab") as file:
            # The runtime maps the file into memory, and reads each tensor where it lies.
            file.write(bytes(-file.tell() % _PAGE_BYTES))
            place = {"location": self._weights.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def save(self, outputs: dict[str, Value]) -> None:
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            [*self._nodes, *named],
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        self._path.write_bytes(model.SerializeToString())


def integers(*values: int) -> Array:
    return np.array(values, np.int64)
