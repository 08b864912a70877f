"""assay's dtypes, as DLPack and the array interface spell them."""

from __future__ import annotations

import math
from typing import NamedTuple

INT, UINT, FLOAT, BFLOAT, COMPLEX, BOOL, E4M3, E5M2 = 0, 1, 2, 4, 5, 6, 10, 12
CODE_OF_LETTER = {"i": INT, "u": UINT, "f": FLOAT, "c": COMPLEX, "b": BOOL}


class Dtype(NamedTuple):
    code: int
    size: int
    numpy_name: str
    exponent_bits: int = 0  # of a float, or of a complex type's parts
    has_infinity: bool = True  # without one, only the last pattern of each sign is a NaN


DTYPES = {
    "i8": Dtype(INT, 1, "int8"),
    "i16": Dtype(INT, 2, "int16"),
    "i32": Dtype(INT, 4, "int32"),
    "i64": Dtype(INT, 8, "int64"),
    "u8": Dtype(UINT, 1, "uint8"),
    "u16": Dtype(UINT, 2, "uint16"),
    "u32": Dtype(UINT, 4, "uint32"),
    "u64": Dtype(UINT, 8, "uint64"),
    "f16": Dtype(FLOAT, 2, "float16", 5),
    "bf16": Dtype(BFLOAT, 2, "bfloat16", 8),
    "f32": Dtype(FLOAT, 4, "float32", 8),
    "f64": Dtype(FLOAT, 8, "float64", 11),
    "c64": Dtype(COMPLEX, 8, "complex64", 8),
    "c128": Dtype(COMPLEX, 16, "complex128", 11),
    "e4m3": Dtype(E4M3, 1, "float8_e4m3fn", 4, has_infinity=False),
    "e5m2": Dtype(E5M2, 1, "float8_e5m2", 5),
}
NAME_OF_DLPACK = {(dtype.code, 8 * dtype.size): name for name, dtype in DTYPES.items()}


def type_string(name: str) -> str:
    """The array interface's name for a dtype."""
    if DTYPES[name].code not in CODE_OF_LETTER.values():
        raise TypeError(f"the array interface has no {name}")
    return f"<{name[0]}{DTYPES[name].size}"


def unpack(name: str, element: bytes) -> int | float | complex:
    dtype = DTYPES[name]
    if dtype.code == COMPLEX:
        half = dtype.size // 2
        return complex(unpack_float(dtype, element[:half]), unpack_float(dtype, element[half:]))
    if dtype.exponent_bits:
        return unpack_float(dtype, element)
    return int.from_bytes(element, "little", signed=dtype.code == INT)


def unpack_float(dtype: Dtype, part: bytes) -> float:
    leading = 1 << (8 * len(part) - 1 - dtype.exponent_bits)
    negative, magnitude = divmod(int.from_bytes(part, "little"), leading << dtype.exponent_bits)
    field, fraction = divmod(magnitude, leading)
    top = (1 << dtype.exponent_bits) - 1
    if field == top and (dtype.has_infinity or fraction == leading - 1):
        size = math.nan if fraction else math.inf
    else:
        size = math.ldexp((field > 0) + fraction / leading, max(field, 1) - top // 2)
    return -size if negative else size
