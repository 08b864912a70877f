"""The tensor operations of the bundled NumPy adapter, and the README's guide."""

import sys

import pytest
from harness import ROOT, SANITIZED, assay, run, write_table

pytestmark = pytest.mark.skipif(SANITIZED, reason="a build with sanitizers cannot run adapters")
PYTHON = ("--python", sys.executable, "--no-shrink")


def test_numpy_keeps_what_its_adapter_promises(tmp_path):
    table = write_table(
        tmp_path,
        "tensor",
        "{op: [mean, var, cumsum], dtype: [f16, f32], batch: 17, n: 33, data: mixed}",
        "{op: var, dtype: f64, n: 9, ddof: 1, layout: reversed}",
        "{op: cumsum, dtype: i32, n: 9, in_place: [false, true]}",
        "{op: index_add, dtype: f32, m: 3, d: 2, n: 9, in_place: [false, true]}",
    )
    done = run(table, "--target=numpy", *PYTHON)
    assert done.statuses == ["pass"] * 11, done


def test_an_attribute_arrives_as_its_table_and_its_parameter_say(tmp_path):
    (tmp_path / "shift.yaml").write_text(
        "family: tensor\noperations:\n  shift:\n    inputs: {x: n}\n    outputs: {y: n}\n"
        "    attributes: {offset: 0, twice: false}\n    formula: y = x + offset * (1 + twice)\n"
        "cases:\n  - {op: shift, dtype: f32, n: 3, offset: -2, twice: true}\n"
    )
    (tmp_path / "shift.py").write_text(
        "from assay_bridge import offers\n@offers('tensor', 'shift', framework='numpy')\n"
        "def shift(x, offset=0, twice=False):\n"
        "    return x + offset * (2 if twice is True else 1)\n"
    )
    done = run(tmp_path / "shift.yaml", "--target", tmp_path / "shift.py", *PYTHON)
    assert done.statuses == ["pass"], done


def test_the_guide_shows_the_example_files_in_under_twenty_lines():
    files = [(ROOT / "examples" / name).read_text() for name in ("l2norm.yaml", "l2norm.py")]
    assert all(f"\n{text}```" in (ROOT / "README.md").read_text() for text in files)
    assert sum(bool(line) for line in "".join(files).splitlines()) < 20
    listed = assay("list", ROOT / "examples/l2norm.yaml", "--target=cpu")
    assert "/tensor/l2norm/bf16/" in listed.stdout, listed
