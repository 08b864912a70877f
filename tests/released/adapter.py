"""An adapter whose max is wrong for negative inputs, which known.yaml expects."""

import numpy
from assay_bridge import offers

NAME = "mine"
VERSION = "1.2"
MEMORY = "host"
as_array = numpy.from_dlpack


@offers("reduce", "sum", dtypes="u8 i32", strides="any", promises="deterministic=yes")
def total(x, axes=None, keepdims=False):
    return x.sum(axis=axes, keepdims=keepdims, dtype=x.dtype)


@offers("reduce", "max", dtypes="i32")
def largest(x):
    return x.max(initial=0)
