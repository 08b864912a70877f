"""A framework's arrays, shown to assay without a copy."""

from __future__ import annotations

import ctypes
from typing import Any

from . import abi
from .dtypes import BOOL, CODE_OF_LETTER, UINT
from .tensor import CAPSULE_NAME

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
NO_SYNCHRONISATION = -1
UNKNOWN_CODE = 255


def show_result(array: Any, output: abi.Tensor, on_given_stream: bool) -> object:
    """Makes `output` describe `array`, and returns what must live for as long as it does."""
    owner: object
    if getattr(array, "requires_grad", False):
        array = array.detach()
    # NumPy's scalars and read-only arrays have the array interface, and no plain DLPack.
    if interface := getattr(array, "__array_interface__", None):
        owner = _show_interface(interface, abi.HOST, output)
    elif hasattr(array, "__dlpack__"):
        owner = _show_dlpack(array, output, on_given_stream)
    elif interface := getattr(array, "__cuda_array_interface__", None):
        owner = _show_interface(interface, abi.CUDA, output)
    else:
        raise TypeError(
            f"the adapter returned a {type(array).__name__}; return an array of the framework, "
            "which has a dtype, or write into `out`"
        )
    if output.code == BOOL:
        output.code = UINT
    return array, owner


def _show_dlpack(array: Any, output: abi.Tensor, on_given_stream: bool) -> object:
    # The capsule is never marked as used, so dropping it releases the array.
    capsule = array.__dlpack__(stream=NO_SYNCHRONISATION) if on_given_stream else array.__dlpack__()
    source = _capsule_pointer(capsule, CAPSULE_NAME)
    ctypes.memmove(ctypes.addressof(output), source, ctypes.sizeof(output))
    return capsule


def _show_interface(interface: dict[str, Any], memory: int, output: abi.Tensor) -> object:
    order, letter, digits = (interface["typestr"][part] for part in (0, 1, slice(2, None)))
    known = letter in CODE_OF_LETTER and order != ">" and int(digits) <= 16
    size = int(digits) if known else 1
    byte_strides = interface.get("strides") or ()
    if any(stride % size for stride in byte_strides):
        raise ValueError("the adapter returned an array whose strides are not whole elements")
    extents = ctypes.c_int64 * len(interface["shape"])
    shape = extents(*interface["shape"])
    strides = extents(*(stride // size for stride in byte_strides)) if byte_strides else None
    output.data = interface["data"][0]
    output.device_type = memory
    output.code = CODE_OF_LETTER[letter] if known else UNKNOWN_CODE
    output.bits = 8 * size
    output.ndim = len(shape)
    output.shape = shape
    output.strides = strides
    return interface, shape, strides
