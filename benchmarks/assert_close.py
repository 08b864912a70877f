"""How many of the planted tensor faults the usual test of a kernel would catch.

    python benchmarks/assert_close.py build/lib/assay

The usual test is `torch.testing.assert_close` with its default tolerances, on one shape of normal
data. Here it holds each faulty kernel to the sound one. It needs PyTorch, but no GPU.
"""

from __future__ import annotations

import ctypes
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

HOME = Path(sys.argv[1])
sys.path.insert(0, str(HOME / "python"))

from assay_bridge import abi, results  # noqa: E402

ROWS, WIDTH = 64, 4096
PLANTED = ctypes.CDLL(str(HOME / "targets/planted.so"))
PLANTED.assay_target_entry.restype = ctypes.POINTER(abi.Target)
PLANTED.assay_planted_fault.restype = ctypes.c_bool


def tensor_faults() -> Iterator[tuple[str, str]]:
    """The name of each, and the operation that it spoils."""
    fields = (ctypes.c_char_p * 4)()
    for index in itertools.count():
        if not PLANTED.assay_planted_fault(ctypes.c_size_t(index), fields):
            return
        family, _, op = (fields[2] or b"").decode().partition(".")
        # A fault of index width needs gigabytes, with or without assay.
        if family == "tensor" and fields[1] != b"index width":
            yield (fields[0] or b"").decode(), op


def draw_inputs(op: str, dtype: Any) -> list[Any]:
    def normal(*shape: int) -> Any:
        return torch.randn(shape).to(dtype)

    torch.manual_seed(1)
    x = normal(ROWS, WIDTH)
    return {
        "layernorm": [x, normal(WIDTH), normal(WIDTH)],
        "rmsnorm": [x, normal(WIDTH)],
        "swiglu": [x, normal(ROWS, WIDTH)],
        "cross_entropy": [x, torch.randint(WIDTH, [ROWS])],
        "index_add": [x, torch.randint(ROWS, [ROWS]), normal(ROWS, WIDTH)],
        "rope": [normal(8, 256, 64), normal(256, 32), normal(256, 32)],
        "attention": [normal(1, 8, 256, 64), normal(1, 2, 256, 64), normal(1, 2, 256, 64)],
    }.get(op, [x])


def compute(op: str, inputs: list[Any], options: str) -> Any:
    """Attributes are at their defaults, but attention is causal."""
    reduces = op in ("logsumexp", "mean", "var", "cross_entropy")
    output = inputs[0].new_zeros(inputs[0].shape[: -1 if reduces else None])
    target = PLANTED.assay_target_entry().contents
    texts = [ctypes.create_string_buffer(abi.TEXT_SIZE) for _ in range(2)]
    message, version = map(ctypes.addressof, texts)
    session = abi.Session(options=options.encode(), message=message, version=version)
    tensors = (abi.Tensor * (len(inputs) + 1))()
    owners = [results.show_result(*pair, False) for pair in zip([*inputs, output], tensors)]
    yes = ctypes.c_int64(1)
    if target.open(session) != abi.OK:
        sys.exit(texts[0].value.decode())
    call = abi.Call(
        op=f"tensor.{op}".encode(),
        inputs=tensors,
        input_count=len(inputs),
        outputs=ctypes.pointer(tensors[-1]),
        output_count=1,
        attributes=ctypes.pointer(abi.Attribute(b"causal", abi.INTEGERS, 1, ctypes.addressof(yes))),
        attribute_count=op == "attention",
        state=session.state,
        message=message,
    )
    if target.run(call) != abi.OK:
        sys.exit(texts[0].value.decode())
    del owners
    return output


def is_caught(fault: str, op: str, dtype: Any) -> bool:
    inputs = draw_inputs(op, dtype)
    try:
        torch.testing.assert_close(compute(op, inputs, f"fault={fault}"), compute(op, inputs, ""))
    except AssertionError:
        return True
    return False


def main() -> None:
    faults = list(tensor_faults())
    for dtype in (torch.float32, torch.bfloat16):
        caught = [fault for fault, op in faults if is_caught(fault, op, dtype)]
        print(f"{dtype}: {len(caught)} of {len(faults)} caught: {' '.join(caught)}")


if __name__ == "__main__":
    main()
