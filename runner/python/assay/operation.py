"""The operation to check, and the table that says on which cases."""

from __future__ import annotations

import json
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Union

from .report import UsageError

Row = Mapping[str, object]
Cases = Union[Row, Sequence[Row]]


@dataclass(frozen=True)
class Operation:
    """An operation of the family `tensor`, with the members that it would have in a table.

    It has either a `formula` or a `reference`: a function that takes what the kernel does, and is
    given f64 arrays. The tolerance of a reference is estimated, unless `rtol` or `atol` is given.
    """

    name: str
    inputs: Mapping[str, object]
    outputs: Mapping[str, object]
    formula: str = ""
    attributes: Mapping[str, object] = field(default_factory=dict)
    extents: Mapping[str, str] = field(default_factory=dict)
    reference: Callable[..., Any] | None = None
    rtol: float | None = None
    atol: float | None = None

    def __post_init__(self) -> None:
        if bool(self.formula) == callable(self.reference):
            raise UsageError(f"give {self.name} either a formula or a reference function")

    def definition(self, dtypes: list[str]) -> dict[str, object]:
        given = {key: getattr(self, key) for key in ("rtol", "atol")}
        tolerance = {key: value for key, value in given.items() if value is not None}
        members = {
            "inputs": dict(self.inputs),
            "outputs": dict(self.outputs),
            "attributes": dict(self.attributes),
            "extents": dict(self.extents),
            "dtypes": dtypes,
            "formula": textwrap.dedent(self.formula).strip(),
            "tolerance": tolerance or (None if self.formula else "estimated"),
        }
        return {key: value for key, value in members.items() if value}


def family_and_name(op: str | Operation) -> tuple[str, str]:
    if isinstance(op, Operation):
        return "tensor", op.name
    family, _, name = op.partition(".")
    if not name:
        raise UsageError(f"name the family too, as in 'tensor.softmax' or 'reduce.sum', not {op!r}")
    return family, name


def write_table(path: Path, op: str | Operation, dtypes: list[str], cases: Cases | None) -> None:
    """Without cases, an Operation gets the default sweep. JSON is YAML too."""
    family, name = family_and_name(op)
    table: dict[str, object] = {"family": family}
    if isinstance(op, Operation):
        table["operations"] = {name: op.definition(dtypes)}
    if cases is not None:
        rows = [cases] if isinstance(cases, Mapping) else cases
        table["cases"] = [_complete(row, name, dtypes) for row in rows]
    path.write_text(json.dumps(_spell(table), indent=1, ensure_ascii=False), encoding="utf-8")


def _complete(row: Row, name: str, dtypes: list[str]) -> Row:
    """Files give their own dtype. Their paths start here, and not where the table will be."""
    files = row.get("files")
    if not isinstance(files, Mapping):
        return {"op": name, "dtype": dtypes or "f32", **row}
    return {"op": name, **row, "files": {key: Path(path).absolute() for key, path in files.items()}}


def _spell(value: object) -> object:
    """As a table has it: a list or a range is a sweep, and a tuple is a shape."""
    if isinstance(value, Mapping):
        return {key: _spell(each) for key, each in value.items()}
    if isinstance(value, (list, range)):
        return [_spell(each) for each in value]
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return str(value)
