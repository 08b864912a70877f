"""How an adapter says what each of its functions does."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Callable, TypeVar

from .call import Call
from .decorators import Site, calling_sites
from .dtypes import DTYPES

Function = TypeVar("Function", bound=Callable[..., Any])
STRIDES = ("dense", "forward", "any")


class Unsupported(Exception):
    """The adapter does not offer this call: the case is skipped."""


class Refused(Exception):
    """The library rejects these arguments by design: the case is skipped."""


@dataclass(frozen=True)
class Offer:
    function: Callable[..., Any]
    parameters: frozenset[str]
    flags: frozenset[str]
    """The parameters whose default is a bool."""
    family: str
    ops: list[str]
    dtypes: list[str]
    attributes: list[str]
    strides: str
    alignment: int
    promises: str | Callable[[Call], str]
    prepare: Callable[[Call], object] | None
    framework: str | None
    sites: set[Site]

    def objection(self, call: Call) -> str | None:
        """Why the function cannot take a call to one of its operations, if it cannot."""
        tensors = call.inputs + call.outputs
        if call.dtype not in self.dtypes:
            return f"does not take {call.dtype}"
        for name in call.attributes:
            if name not in self.parameters and name not in self.attributes:
                return f"does not take '{name}'"
        if call.strided and self.strides == "dense":
            return "takes only dense row-major tensors"
        if self.strides != "any" and any(step < 0 for each in tensors for step in each.strides):
            return "does not take negative strides"
        if any(tensor.address % self.alignment for tensor in tensors):
            return f"takes only tensors aligned to {self.alignment} bytes"
        return None


# A process serves one adapter, whose names do not lead to all that it offers.
_MADE: list[Offer] = []


def offers(
    family: str,
    ops: str,
    *,
    dtypes: str = " ".join(DTYPES),
    attributes: str = "",
    strides: str = "dense",
    alignment: int = 1,
    promises: str | Callable[[Call], str] = "",
    prepare: Callable[[Call], object] | None = None,
    framework: str | None = None,
    reference: Callable[..., Any] | None = None,
) -> Callable[[Function], Function]:
    """Offers a function for the space-separated operations `ops` of a family.

    The function gets the inputs as arrays and the attributes by name, and returns its results. By
    naming them it also gets `call`; `out`, the outputs as arrays to write into; and `prepared`,
    which `prepare` made outside the timing. A call is skipped if it has an attribute that is
    neither a parameter nor in `attributes`, which lists those that are read from `call`.
    `promises` may be a function of the call, and may then raise Unsupported or Refused.
    `framework` is torch, cupy, jax or numpy, and holds for the whole adapter, as FRAMEWORK does.
    `reference` computes the true values of a `tensor` operation that has no formula.
    """
    for dtype in dtypes.split():
        if dtype not in DTYPES:
            raise ValueError(f"unknown dtype '{dtype}'; choose from {' '.join(DTYPES)}")
    if strides not in STRIDES:
        raise ValueError(f"unknown strides '{strides}'; choose from {' '.join(STRIDES)}")
    if alignment not in [2**power for power in range(9)]:
        raise ValueError(f"alignment is a power of two up to 256, not {alignment!r}")

    sites = calling_sites()

    def mark(function: Function) -> Function:
        parameters = _parameters_of(function)
        flags = frozenset(name for name, each in parameters.items() if type(each.default) is bool)
        lists = ops.split(), dtypes.split(), attributes.split()
        where = sites | calling_sites()
        # Stacked decorators are applied from the bottom, but count from the top.
        place = next((i for i, made in enumerate(_MADE) if made.function is function), len(_MADE))
        terms = lists + (strides, alignment, promises, prepare, framework)
        offer = Offer(function, frozenset(parameters), flags, family, *terms, where)
        _MADE.insert(place, offer)
        if reference is not None:
            _MADE.append(_offer_of_reference(reference, offer))
        return function

    return mark


def _offer_of_reference(reference: Callable[..., Any], offer: Offer) -> Offer:
    def in_f64(*inputs: Any, **attributes: Any) -> Any:
        returned = reference(*inputs, **attributes)
        results = returned if isinstance(returned, (tuple, list)) else [returned]
        if any("complex" in str(each.dtype) for each in results):
            raise TypeError("a result is complex; return its parts, as two outputs or a last axis")
        return [each.double() if hasattr(each, "double") else each.astype("f8") for each in results]

    return replace(
        offer,
        function=in_f64,
        parameters=frozenset(_parameters_of(reference)) - {"out"},
        ops=[f"{op}.reference" for op in offer.ops],
        dtypes=list(DTYPES),
        promises="",
        prepare=None,
    )


def _parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:
        # A function that is written in C may not say, and then gets the inputs alone.
        return {}


def offer_alone(function: Callable[..., Any], terms: Mapping[str, Any]) -> None:
    """Replaces every offer so far with one of a function that was not written for assay.

    Its optional `out`, such as that of `numpy.sum`, does not expect a tuple, and is left alone.
    """
    _MADE.clear()
    offers(**terms)(function)
    out = _parameters_of(function).get("out")
    if out is not None and out.default is not out.empty:
        _MADE[0] = replace(_MADE[0], parameters=_MADE[0].parameters - {"out"})


def offers_made() -> tuple[Offer, ...]:
    """In the order in which they are written."""
    return tuple(_MADE)
