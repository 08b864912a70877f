"""Liger-Kernel's forward passes, as the bundled tensor operations.

pip install liger-kernel
assay run tensor --target examples/liger.py --known examples/liger-known.yaml
"""

from importlib.metadata import version
from typing import Any

from assay_bridge import Call, Refused, conventions, offers
from liger_kernel.ops.utils import calculate_settings
from liger_kernel.transformers import functional

VERSION = version("liger-kernel")
FRAMEWORK = "torch"

# Liger copies a strided tensor before it launches, so it takes all that PyTorch can describe.
TERMS: dict[str, Any] = {"dtypes": "f16 bf16 f32", "strides": "forward"}


def fits_one_block(call: Call) -> str:
    """Most of its kernels hold a row in one block, and Liger says so of a longer row."""
    try:
        calculate_settings(call.inputs[0].shape[-1])
    except RuntimeError as error:
        raise Refused(str(error)) from error
    return ""


def rounds_before_its_product(call: Call) -> str:
    """rmsnorm and swiglu round one factor to the dtype on purpose, as Llama's own code does."""
    fits_one_block(call)
    return conventions.sums_in_f32(call)


@offers("tensor", "softmax", **TERMS)
def softmax(x: Any) -> Any:
    return functional.liger_softmax(x)


@offers("tensor", "rmsnorm", promises=rounds_before_its_product, **TERMS)
def rmsnorm(x: Any, w: Any, eps: float = 1e-6) -> Any:
    return functional.liger_rms_norm(x, w, eps)


@offers("tensor", "layernorm", promises=fits_one_block, **TERMS)
def layernorm(x: Any, w: Any, b: Any, eps: float = 1e-5) -> Any:
    return functional.liger_layer_norm(x, w, b, eps)


@offers("tensor", "swiglu", promises=rounds_before_its_product, **TERMS)
def swiglu(gate: Any, up: Any) -> Any:
    return functional.liger_swiglu(gate, up)


@offers("tensor", "cross_entropy", attributes="ignore_index label_smoothing", **TERMS)
def cross_entropy(logits: Any, target: Any, call: Call) -> Any:
    rows = logits.reshape(-1, logits.shape[-1])
    loss = functional.liger_cross_entropy(
        rows, target.reshape(-1), reduction="none", **call.attributes
    )
    return loss.reshape(target.shape)
