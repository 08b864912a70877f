"""A Triton kernel that sums the last axis: assay run reduce --target row_sum_triton.py"""

from typing import Any

import triton
import triton.language as tl
from assay_bridge import Call, Unsupported, offers

VERSION = triton.__version__
FRAMEWORK = "torch"

BLOCK = 1024


@triton.jit  # type: ignore[untyped-decorator]
def sum_rows(source, result, length, block: tl.constexpr):  # type: ignore[no-untyped-def]
    row = tl.program_id(0).to(tl.int64)
    totals = tl.zeros([block], tl.float32)
    for start in range(0, length, block):
        columns = start + tl.arange(0, block)
        totals += tl.load(source + row * length + columns, columns < length, 0).to(tl.float32)
    tl.store(result + row, tl.sum(totals))


def promises(call: Call) -> str:
    shape = call.inputs[0].shape
    if call.attributes.get("axes", tuple(range(len(shape)))) != (len(shape) - 1,):
        raise Unsupported("sums only the last axis")
    if shape[-1] > 2**31 - BLOCK:
        raise Unsupported("counts columns in 32 bits")
    return f"deterministic=yes accumulator=f32 depth={shape[-1] // BLOCK + BLOCK}"


@offers("reduce", "sum", dtypes="f16 bf16 f32", attributes="axes keepdims", promises=promises)
def row_sum(x: Any, out: tuple[Any]) -> None:
    sum_rows[(out[0].numel(),)](x, out[0], x.shape[-1], BLOCK)
