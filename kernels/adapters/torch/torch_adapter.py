"""PyTorch's eager operations, on assay's stream."""

from __future__ import annotations

from typing import Any

import torch
from assay_bridge import Call, Unsupported, conventions, offers

NAME = "torch"
FRAMEWORK = "torch"
MEMORY = "cuda"

# PyTorch documents its other unsigned types as good for little but storage.
DTYPES = "i8 i16 i32 i64 u8 f16 bf16 f32 f64 c64 c128"
FUNCTIONS: dict[str, Any] = {
    **{op: getattr(torch, name, None) for op, name in conventions.CMATH.items()},
    **{op: getattr(torch, name, None) for op, name in conventions.RMATH.items()},
    "pow": torch.pow,
    # These three would otherwise be views.
    "conj": torch.conj_physical,
    "real": lambda z: z.real.clone(),
    "imag": lambda z: z.imag.clone(),
}


def reduce_promises(call: Call) -> str:
    if call.op == "product" and len(call.attributes.get("axes", ())) > 1:
        raise Unsupported("a product takes one axis or all")
    if call.attributes.get("out_dtype", "i64") not in DTYPES.split():
        raise Unsupported(f"does not take {call.attributes['out_dtype']}")
    if call.op in ("min", "max"):
        return "deterministic=yes nan=propagate"
    widens = call.dtype[0] in "iu" and "out_dtype" not in call.attributes
    return "deterministic=yes output=i64" if widens else "deterministic=yes"


@offers(
    "reduce",
    "sum product min max",
    dtypes=DTYPES,
    strides="forward",
    promises=reduce_promises,
)
def reduce(
    x: Any, call: Call, axes: tuple[int, ...] = (), keepdims: bool = False, out_dtype: str = ""
) -> Any:
    if call.op in ("min", "max"):
        return getattr(torch, f"a{call.op}")(x, axes, keepdims)
    dtype = getattr(torch, call.outputs[0].dtype_name) if out_dtype else None
    if call.op == "sum":
        return torch.sum(x, axes or None, keepdims, dtype=dtype)
    if axes:
        return torch.prod(x, axes[0], keepdims, dtype=dtype)
    return torch.prod(x, dtype=dtype).reshape(call.outputs[0].shape)


@offers(
    "cast", "convert", attributes="out_dtype", strides="forward", promises=conventions.cast_promises
)
def cast(x: Any, call: Call) -> Any:
    return x.to(getattr(torch, call.outputs[0].dtype_name))


@offers(
    "argmax",
    "argmax argmin",
    dtypes=DTYPES,
    strides="forward",
    promises=conventions.ARGMAX_PROMISES,
)
def argmax(x: Any, call: Call, axes: tuple[int] | None = None, keepdims: bool = False) -> Any:
    return getattr(torch, call.op)(x, axes[0] if axes else None, keepdims)


# torch.polar is no `rect`: it is undefined for a negative radius.
@offers("cmath", " ".join(conventions.CMATH))
@offers("rmath", " ".join(op for op in conventions.RMATH if FUNCTIONS[op]))
def evaluate(*operands: Any, call: Call) -> Any:
    return FUNCTIONS[call.op](*operands)


def make_generator(call: Call) -> Any:
    return torch.Generator("cuda").manual_seed(call.attributes["seed"])


@offers(
    "rng",
    "raw uniform normal lognormal",
    attributes="seed",
    promises=conventions.RNG_PROMISES,
    prepare=make_generator,
)
def rng(call: Call, out: tuple[Any], prepared: Any, mean: float = 0, stddev: float = 1) -> None:
    if call.op == "raw":
        words = out[0].view(torch.int32 if call.dtype == "u32" else torch.int64)
        words.random_(torch.iinfo(words.dtype).min, None, generator=prepared)
    elif call.op == "uniform":
        out[0].uniform_(generator=prepared)
    elif call.op == "normal":
        out[0].normal_(mean, stddev, generator=prepared)
    else:
        out[0].log_normal_(mean, stddev, generator=prepared)


def make_rates(call: Call) -> tuple[Any, Any]:
    dtype = torch.float32 if call.dtype == "f32" else torch.float64
    rate = call.attributes.get("rate", 1)
    return torch.full(call.outputs[0].shape, rate, dtype=dtype, device="cuda"), make_generator(call)


@offers("rng", "poisson", attributes="seed rate", promises="seed=yes", prepare=make_rates)
def poisson(call: Call, prepared: tuple[Any, Any]) -> Any:
    return torch.poisson(*prepared).to(getattr(torch, call.outputs[0].dtype_name))
