"""Checks and times a kernel from Python.

    assay.check(softmax, "tensor.softmax", framework="torch", dtypes="bf16 f32")

The function runs in a worker process, and every verdict comes from the `assay` executable.
"""

from assay_bridge import Call, Refused, Unsupported

from .api import bench, check
from .operation import Operation
from .report import CouldNotRun, Failure, Finding, Report, Result, Timing, UsageError

__all__ = [
    "Call",
    "CouldNotRun",
    "Failure",
    "Finding",
    "Operation",
    "Refused",
    "Report",
    "Result",
    "Timing",
    "Unsupported",
    "UsageError",
    "bench",
    "check",
]
