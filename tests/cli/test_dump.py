"""--dump. NumPy reads the files, and holds them to its own arithmetic."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import SANITIZED, assay, run, write_table
from tensor_files import load

needs_python = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")


def dumped(folder, family, row, *arguments):
    done = run(write_table(folder, family, row), *arguments, "--dump", folder / "d", "--no-shrink")
    assert done.code == 1, done
    saved = Path(done.results[0]["notes"]["dump"])
    assert str(saved) in done.stdout
    files = {path.stem: load(path) for path in saved.iterdir() if path.suffix != ".json"}
    return files, json.loads((saved / "call.json").read_text())


def adapter(folder, offer, source):
    (folder / "mine.py").write_text(
        "import numpy as np\nfrom assay_bridge import offers\n"
        f"@offers({offer}, framework='numpy', strides='any')\n{source}\n"
    )
    return ["--target", folder / "mine.py", "--python", sys.executable]


@needs_python
@pytest.mark.parametrize("layout", ["row", "transposed", "reversed"])
def test_a_failure_reproduces_from_its_files(tmp_path, layout):
    source = "def f(x, w, eps=0): return x / np.sqrt((x * x).mean(-1, keepdims=True)) * w"
    files, call = dumped(
        tmp_path,
        "tensor",
        f"{{op: rmsnorm, dtype: f32, batch: 3, n: 5, eps: 0.25, layout: {layout}}}",
        *adapter(tmp_path, "'tensor', 'rmsnorm', dtypes='f32'", source),
    )
    assert set(files) == {"x", "w", "y.result", "y.reference"}
    x, w = files["x"].astype(float), files["w"]
    square = (x * x).mean(-1, keepdims=True)
    np.testing.assert_allclose(files["y.result"], x / np.sqrt(square) * w, rtol=1e-6)
    np.testing.assert_allclose(files["y.reference"], x / np.sqrt(square + 0.25) * w, rtol=1e-14)
    assert call["op"] == "tensor.rmsnorm" and call["attributes"]["eps"] == [0.25]
    strides = {"row": [5, 1], "transposed": [1, 3], "reversed": [5, -1]}[layout]
    assert call["inputs"][0]["strides"] == strides


@needs_python
@pytest.mark.parametrize(
    ("family", "row", "source", "right"),
    [
        ("reduce", "op: sum, dtype: i32, size: 9", "x.sum(dtype=x.dtype) + x.dtype.type(1)", None),
        ("argmax", "op: argmax, dtype: f32, size: 9", "x.argmin()", np.argmax),
        ("rmath", "op: sqrt, dtype: f32, values: [2, 9, 7], size: 20", "x", np.sqrt),
        ("cmath", "op: sqrt, dtype: c128, values: [-4, 2i]", "x", np.sqrt),
    ],
)
def test_other_families_give_their_reference(tmp_path, family, row, source, right):
    op, dtype = (part.split()[1] for part in row.split(",")[:2])
    offer = f"{family!r}, {op!r}, dtypes={dtype!r}"
    target = adapter(tmp_path, offer, f"def f(x): return {source}")
    files, _ = dumped(tmp_path, family, f"{{{row}}}", *target)
    x = files["input"]
    assert np.array_equal(files["output.result"], eval(source))
    assert np.array_equal(files["output.reference"], right(x) if right else x.sum(dtype=x.dtype))


@needs_python
def test_a_product_keeps_what_its_output_held(tmp_path):
    source = "def f(a, b, beta): return a @ b"
    target = adapter(tmp_path, "'matmul', 'gemm', dtypes='f32'", source)
    files, _ = dumped(
        tmp_path, "matmul", "{op: gemm, dtype: f32, m: 3, n: 4, k: 5, beta: 2}", *target
    )
    product = files["a"].astype(float) @ files["b"]
    np.testing.assert_allclose(files["out.result"], product, rtol=1e-5)
    np.testing.assert_allclose(files["out.reference"], product + 2 * files["out"], rtol=1e-12)


@pytest.mark.parametrize("fault", ["segfault", "hang"])
def test_a_crash_or_a_hang_leaves_its_inputs(tmp_path, fault):
    row = "{op: sum, dtype: bf16, values: [1, 2.5, -8]}"
    files, call = dumped(tmp_path, "reduce", row, f"--target=planted:fault={fault}", "--timeout=1")
    assert call["inputs"][0]["file"] == "input.safetensors" and "result" not in call["outputs"][0]
    assert files["input"].tolist() == [1, 2.5, -8] and files["output.reference"] == -4.5


@needs_python
def test_an_input_that_was_changed_is_saved_as_it_was_given(tmp_path):
    source = "def f(x):\n x.flags.writeable = True\n x[0] = 0\n return x.sum(dtype=x.dtype)"
    target = adapter(tmp_path, "'reduce', 'sum', dtypes='i32'", source)
    files, _ = dumped(tmp_path, "reduce", "{op: sum, dtype: i32, values: [7, 8]}", *target)
    assert files["input"].tolist() == [7, 8]


def test_a_pass_saves_nothing_and_a_bad_folder_is_refused_at_once(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: i32, size: 3}")
    assert run(table, "--target=cpu", "--dump", tmp_path / "d").code == 0
    assert not list((tmp_path / "d").iterdir())
    done = assay("run", table, "--target=cpu", "--dump", table)
    assert done.returncode == 3 and "cannot write in" in done.stderr and not done.stdout
