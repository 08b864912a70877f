"""A call, as an adapter sees it."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any

from . import abi
from .dtypes import unpack
from .tensor import Tensor, read_tensor

FLAGS = ("keepdims", "accumulate", "host")


@dataclass(frozen=True)
class Call:
    family: str
    op: str
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    attributes: dict[str, Any]
    """Those that are not at their default."""
    strided: bool
    """Whether a tensor is not dense and row-major."""
    stream: int
    """The cudaStream_t to work on; 0 for host memory."""

    @property
    def dtype(self) -> str:
        """Of the first input, or without inputs of the first output."""
        return (self.inputs or self.outputs)[0].dtype


def read_call(given: abi.Call) -> Call:
    family, _, op = given.op.decode().partition(".")
    inputs = tuple(map(read_tensor, given.inputs[: given.input_count]))
    outputs = tuple(map(read_tensor, given.outputs[: given.output_count]))
    attributes = {
        attribute.name.decode(): _read_attribute(attribute, family, outputs)
        for attribute in given.attributes[: given.attribute_count]
    }
    strided = bool(attributes.pop("strided", False))
    return Call(family, op, inputs, outputs, attributes, strided, given.stream or 0)


def _read_attribute(attribute: abi.Attribute, family: str, outputs: tuple[Tensor, ...]) -> object:
    if attribute.kind == abi.TEXT:
        return ctypes.string_at(attribute.value, attribute.count).decode()
    if attribute.kind == abi.ELEMENT:
        return unpack(outputs[0].dtype, ctypes.string_at(attribute.value, attribute.count))
    # A table names the attributes of a tensor operation as it likes, so no name is special.
    name = "" if family == "tensor" else attribute.name.decode()
    integer = ctypes.c_uint64 if name in ("seed", "offset") else ctypes.c_int64
    number = ctypes.c_double if attribute.kind == abi.REALS else integer
    values = tuple((number * attribute.count).from_address(attribute.value))
    if name in FLAGS:
        return bool(values[0])
    return values if name == "axes" or len(values) != 1 else values[0]
