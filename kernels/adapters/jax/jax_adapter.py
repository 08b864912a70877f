"""`jax.numpy` and `jax.random`, in 64-bit mode, on JAX's own stream."""

from __future__ import annotations

import os
from typing import Any

import jax
from assay_bridge import Call, Tensor, conventions, offers

NAME = "jax"
VERSION = jax.__version__
MEMORY = "cuda"

# XLA's kernels assume this of their arguments. Its arrays have no strides either.
ALIGNMENT = 256


def open_device(index: int) -> None:
    # JAX would take three quarters of every GPU when it first touches one.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_device", jax.devices("cuda")[index])


def as_array(tensor: Tensor) -> Any:
    return jax.dlpack.from_dlpack(tensor, copy=False)


@offers(
    "reduce",
    "sum product min max xor",
    attributes=conventions.REDUCE_ATTRIBUTES,
    alignment=ALIGNMENT,
    promises=conventions.reduce_promises,
)
def reduce(x: Any, call: Call) -> Any:
    name = conventions.REDUCE.get(call.op)
    function = getattr(jax.numpy, name) if name else jax.numpy.bitwise_xor.reduce
    return function(x, **conventions.reduce_keywords(call))


@offers("argmax", "argmax argmin", alignment=ALIGNMENT, promises=conventions.ARGMAX_ANY_NAN)
def argmax(x: Any, call: Call, axes: tuple[int] | None = None, keepdims: bool = False) -> Any:
    return getattr(jax.numpy, call.op)(x, axis=axes[0] if axes else None, keepdims=keepdims)


@offers("cmath", " ".join(conventions.CMATH), alignment=ALIGNMENT)
def cmath(*operands: Any, call: Call) -> Any:
    return getattr(jax.numpy, conventions.CMATH[call.op])(*operands)


@offers("rmath", " ".join(conventions.RMATH), alignment=ALIGNMENT)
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
