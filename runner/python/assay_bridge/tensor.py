"""assay's tensors, lent to a framework without a copy."""

from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import Any

from . import abi
from .dtypes import DTYPES, NAME_OF_DLPACK, type_string

_libc = ctypes.CDLL(None)
_calloc = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)(("calloc", _libc))
_free = ctypes.cast(_libc.free, ctypes.c_void_p)
_new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))

# A capsule keeps a pointer to its name.
CAPSULE_NAME = b"dltensor"
VERSIONED_CAPSULE_NAME = b"dltensor_versioned"


@dataclass(frozen=True)
class Tensor:
    """Speaks DLPack, and the array interface of its memory. `strides` count elements."""

    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    device: tuple[int, int]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dense(self) -> bool:
        """Whether it is row-major, with no gaps."""
        return self.strides == dense_strides(self.shape)

    @property
    def dtype_name(self) -> str:
        """As NumPy and most frameworks spell it: "float32" for "f32"."""
        return DTYPES[self.dtype].numpy_name

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, *, max_version: tuple[int, int] | None = None, **_: object) -> object:
        # Frameworks call the deleter late and from any thread, so it is C's `free`, and all that
        # it frees is one block. No stream needs to wait: assay orders the data's arrival itself.
        versioned = max_version is not None and max_version[0] >= 1
        header = abi.VersionedTensor if versioned else abi.ManagedTensor
        rank = len(self.shape)
        block = _calloc(1, ctypes.sizeof(header) + 16 * rank)
        if not block:
            raise MemoryError
        extents = (ctypes.c_int64 * (2 * rank)).from_address(block + ctypes.sizeof(header))
        extents[:] = [*self.shape, *self.strides]
        managed = header.from_address(block)
        managed.deleter = _free
        managed.tensor = self._describe(ctypes.addressof(extents))
        if versioned:
            managed.major = 1
        return _new_capsule(block, VERSIONED_CAPSULE_NAME if versioned else CAPSULE_NAME, None)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self._interface(abi.HOST)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self._interface(abi.CUDA)

    def _describe(self, extents: int) -> abi.Tensor:
        dtype = DTYPES[self.dtype]
        rank = len(self.shape)
        shape, strides = (
            ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))
            for address in (extents, extents + 8 * rank)
        )
        return abi.Tensor(
            self.address, *self.device, rank, dtype.code, 8 * dtype.size, 1, shape, strides
        )

    def _interface(self, memory: int) -> dict[str, Any]:
        if self.device[0] != memory:
            raise AttributeError("the tensor is in another kind of memory")
        return {
            "version": 3,
            "data": (self.address, False),
            "typestr": type_string(self.dtype),
            "shape": self.shape,
            "strides": tuple(stride * DTYPES[self.dtype].size for stride in self.strides),
        }


def dense_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(
        math.prod(max(later, 1) for later in shape[axis + 1 :]) for axis in range(len(shape))
    )


def read_tensor(given: abi.Tensor) -> Tensor:
    shape = tuple(given.shape[: given.ndim])
    # A stride that is never stepped along may be anything, and some frameworks mind.
    strides = tuple(
        given.strides[axis] if shape[axis] > 1 and 0 not in shape else dense
        for axis, dense in enumerate(dense_strides(shape))
    )
    dtype = NAME_OF_DLPACK[given.code, given.bits]
    return Tensor(given.data or 0, dtype, shape, strides, (given.device_type, given.device_id))
