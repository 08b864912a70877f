"""Rows that take their inputs from .npy and .safetensors files."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import assay, run, write_table
from tensor_files import load, save_bf16

X = np.arange(24, dtype="f4").reshape(2, 3, 4) / 8


def given_to_the_kernel(folder, row):
    """A crash leaves the inputs as the target got them."""
    table = write_table(folder, "tensor", row)
    done = run(table, "--target=planted:fault=segfault", "--no-shrink", "--dump", folder / "d")
    assert done.statuses == ["crash"], done
    saved = Path(done.results[0]["notes"]["dump"])
    return done.results[0]["id"], {p.stem: load(p) for p in saved.iterdir() if p.suffix != ".json"}


@pytest.mark.parametrize(
    "stored", [X, np.asfortranarray(X), X.astype(">f4")], ids=["C", "F", "big"]
)
def test_the_kernel_gets_the_file_s_elements_dtype_and_shape(tmp_path, stored):
    np.save(tmp_path / "x.npy", stored)
    name, files = given_to_the_kernel(tmp_path, "{op: softmax, files: {x: x.npy}}")
    assert "/softmax/f32/batch=2x3/n=4/files=" in name
    assert np.array_equal(files["x"], X)
    powers = np.exp(X.astype(float))
    np.testing.assert_allclose(files["y.reference"], powers / powers.sum(-1, keepdims=True))


def test_bf16_comes_by_name_from_safetensors(tmp_path):
    save_bf16(tmp_path / "a.safetensors", x=X, **{"norm.weight": [4, 3, 2, 1]})
    row = "{op: rmsnorm, files: {x: a.safetensors, w: 'a.safetensors:norm.weight'}}"
    name, files = given_to_the_kernel(tmp_path, row)
    assert "/bf16/" in name and np.array_equal(files["x"], X) and list(files["w"]) == [4, 3, 2, 1]
    assert run(tmp_path / "table.yaml", "--target=cpu").statuses == ["pass"]


def test_the_id_follows_the_elements_and_not_the_place(tmp_path):
    first = tmp_path / "first"
    first.mkdir()
    np.save(first / "x.npy", X)
    write_table(first, "tensor", "{op: layernorm, files: {x: x.npy}, eps: [1e-5, 1]}")
    second = shutil.copytree(first, tmp_path / "it's second")
    ids = assay("list", "first/table.yaml", "--target=cpu", cwd=tmp_path).stdout.split()
    done = run(second / "table.yaml", "--target=cpu")
    assert [r["id"] for r in done.having("pass")] == ids and len(ids) == 2
    np.save(second / "x.npy", -X)
    assert assay("list", second / "table.yaml", "--target=cpu").stdout.split()[0] not in ids


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    np.save(folder / "x.npy", X)
    np.save(folder / "five.npy", np.ones(5, "f4"))
    np.save(folder / "double.npy", np.ones(4))
    np.save(folder / "labels.npy", np.full((2, 3), 4))
    np.save(folder / "objects.npy", np.array([{}], object))
    np.save(folder / "text.npy", np.array(["a"]))
    np.savez(folder / "both.npz", x=X)
    save_bf16(folder / "two.safetensors", a=X, b=X)
    save_bf16(folder / "one.safetensors", x=X)
    (folder / "pickle.npy").write_bytes(pickle.dumps(X))
    (folder / "cut.npy").write_bytes((folder / "x.npy").read_bytes()[:-1])
    (folder / "head.npy").write_bytes((folder / "x.npy").read_bytes()[:30])
    (folder / "cut.safetensors").write_bytes((folder / "one.safetensors").read_bytes()[:-1])
    (folder / "empty.npy").touch()
    return folder


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("files: {x: cut.npy}", "cut.npy: it is truncated: it has 95 of its tensor's 96 bytes"),
        ("files: {x: head.npy}", "head.npy: it is truncated"),
        ("files: {x: cut.safetensors}", "cut.safetensors: it is truncated"),
        ("files: {x: empty.npy}", "empty.npy: it is empty"),
        ("files: {x: objects.npy}", "objects.npy: it holds pickled"),
        ("files: {x: pickle.npy}", "pickle.npy: it is pickled"),
        ("files: {x: both.npz}", "both.npz: it is a zip archive"),
        ("files: {x: text.npy}", "text.npy: NumPy's dtype 'U1'"),
        ("files: {x: table.yaml}", "table.yaml: it is neither"),
        ("files: {x: absent.npy}", "absent.npy: No such file"),
        ("files: {x: .}", "not a regular file"),
        (
            "files: {x: two.safetensors}",
            "no tensor 'x'; write FILE.safetensors:NAME for one of: a b",
        ),
        ("files: {x: 'one.safetensors:y'}", "no tensor 'y'"),
        ("files: {x: x.npy, w: five.npy}", "five.npy holds f32 [5], but by the row and its other"),
        ("files: {x: x.npy, w: double.npy}", "double.npy holds f64 [4]"),
        ("files: {w: x.npy}", 'x.npy holds the shape 2x3x4, but w has the shape "n"'),
        ("files: {x: x.npy}, dtype: bf16", "x is bf16 [2x3x4]"),
        ("files: {x: x.npy}, n: 5", "x is f32 [2x3x5]"),
        ("files: {x: x.npy}, layout: broadcast", "cannot be broadcast"),
        ("files: {x: five.npy}, values: [1, 2, 3, 4, 5]", "both `values` and a file"),
        ("files: {logits: x.npy}", "unknown input 'logits'"),
        ("files: x.npy", "one path for each input"),
        ("files: {x: [x.npy]}", "one path for each input"),
        ("op: cross_entropy, files: {logits: x.npy, target: labels.npy}", "domain of target"),
        ("op: cross_entropy, n: 9, files: {target: labels.npy}", "give `dtype`"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_line(bad, keys, says):
    row = f"{{{keys}}}" if keys.startswith("op:") else f"{{op: rmsnorm, {keys}}}"
    done = assay("run", write_table(bad, "tensor", row), "--target=cpu")
    assert (done.returncode, done.stdout) == (2, "")
    assert "table.yaml:3:" in done.stderr and says in done.stderr
