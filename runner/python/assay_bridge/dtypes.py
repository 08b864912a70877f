"""assay's dtypes, as DLPack, the array interface and `struct` spell them."""

from __future__ import annotations

import struct
from typing import NamedTuple

INT, UINT, FLOAT, BFLOAT, COMPLEX, BOOL = 0, 1, 2, 4, 5, 6
CODE_OF_LETTER = {"i": INT, "u": UINT, "f": FLOAT, "c": COMPLEX, "b": BOOL}


class Dtype(NamedTuple):
    code: int
    size: int
    numpy_name: str
    packing: str


DTYPES = {
    "i8": Dtype(INT, 1, "int8", "b"),
    "i16": Dtype(INT, 2, "int16", "h"),
    "i32": Dtype(INT, 4, "int32", "i"),
    "i64": Dtype(INT, 8, "int64", "q"),
    "u8": Dtype(UINT, 1, "uint8", "B"),
    "u16": Dtype(UINT, 2, "uint16", "H"),
    "u32": Dtype(UINT, 4, "uint32", "I"),
    "u64": Dtype(UINT, 8, "uint64", "Q"),
    "f16": Dtype(FLOAT, 2, "float16", "e"),
    "bf16": Dtype(BFLOAT, 2, "bfloat16", "f"),
    "f32": Dtype(FLOAT, 4, "float32", "f"),
    "f64": Dtype(FLOAT, 8, "float64", "d"),
    "c64": Dtype(COMPLEX, 8, "complex64", "ff"),
    "c128": Dtype(COMPLEX, 16, "complex128", "dd"),
}
NAME_OF_DLPACK = {(dtype.code, 8 * dtype.size): name for name, dtype in DTYPES.items()}


def type_string(name: str) -> str:
    """The array interface's name for a dtype."""
    if name == "bf16":
        raise TypeError("the array interface has no bf16")
    return f"<{name[0]}{DTYPES[name].size}"


def unpack(name: str, element: bytes) -> int | float | complex:
    # A bf16 is the high half of an f32.
    padded = bytes(2) + element if name == "bf16" else element
    parts: tuple[float, ...] = struct.unpack("<" + DTYPES[name].packing, padded)
    return complex(*parts) if len(parts) == 2 else parts[0]
