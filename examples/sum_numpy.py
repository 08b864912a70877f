"""The least that an adapter needs: assay run reduce --target sum_numpy.py"""

from typing import Any

from assay_bridge import offers


@offers("reduce", "sum", framework="numpy", dtypes="f32 f64", strides="any")
def total(x: Any, axes: Any = None, keepdims: bool = False) -> Any:
    return x.sum(axis=axes, keepdims=keepdims)
