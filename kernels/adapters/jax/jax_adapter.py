"""`jax.numpy` and `jax.random`, in 64-bit mode, on JAX's own stream."""

from __future__ import annotations

from typing import Any

import jax
from assay_bridge import Call, conventions, offers

NAME = "jax"
FRAMEWORK = "jax"
MEMORY = "cuda"

jax.config.update("jax_enable_x64", True)


@offers(
    "reduce",
    "sum product min max xor",
    attributes=conventions.REDUCE_ATTRIBUTES,
    promises=conventions.reduce_promises,
)
def reduce(x: Any, call: Call) -> Any:
    name = conventions.REDUCE.get(call.op)
    function = getattr(jax.numpy, name) if name else jax.numpy.bitwise_xor.reduce
    return function(x, **conventions.reduce_keywords(call))


@offers("cast", "convert", attributes="out_dtype", promises=conventions.cast_promises)
def cast(x: Any, call: Call) -> Any:
    return x.astype(call.outputs[0].dtype_name)


@offers("argmax", "argmax argmin", promises=conventions.ARGMAX_ANY_NAN)
def argmax(x: Any, call: Call, axes: tuple[int] | None = None, keepdims: bool = False) -> Any:
    return getattr(jax.numpy, call.op)(x, axis=axes[0] if axes else None, keepdims=keepdims)


@offers("cmath", " ".join(conventions.CMATH))
def cmath(*operands: Any, call: Call) -> Any:
    return getattr(jax.numpy, conventions.CMATH[call.op])(*operands)


@offers("rmath", " ".join(conventions.RMATH))
def rmath(*operands: Any, call: Call) -> Any:
    return getattr(jax.numpy, conventions.RMATH[call.op])(*operands)


def make_key(call: Call) -> Any:
    return jax.random.key(jax.numpy.uint64(call.attributes["seed"]))


@offers(
    "rng",
    "raw uniform normal lognormal poisson",
    attributes="seed",
    promises=conventions.RNG_PROMISES,
    prepare=make_key,
)
def rng(call: Call, prepared: Any, rate: float = 1) -> Any:
    shape, dtype = call.outputs[0].shape, call.outputs[0].dtype_name
    if call.op == "poisson":
        return jax.random.poisson(prepared, rate, shape).astype(dtype)
    function = jax.random.bits if call.op == "raw" else getattr(jax.random, call.op)
    return function(prepared, shape=shape, dtype=dtype)
