"""The reduce and argmax families on the targets that need a GPU."""

import pytest
from harness import has_target, run, write_table


def failures(done):
    return {
        result["id"]: {found["kind"] for found in result["findings"]}
        for result in done.results
        if result.get("findings")
    }


def test_native_passes_both_sweeps():
    done = run("reduce", "argmax", "--target", "native")
    assert done.code == 0, done
    assert len(done.having("pass")) > 0.95 * len(done.results) > 3000


def test_native_passes_on_each_side_of_its_choices_of_kernel(tmp_path):
    """Each way to read columns, split or whole; slabs; rows; three passes."""
    shapes = (
        "[191x333, 193x333, 4099x1001, 9001x129, 5x193x251, 301x127, 301x128, 41x1000x3, 9x64x33]"
    )
    common = f"dtype: [i8, f16, f32], shape: {shapes}, axes: [0, 1], offset: [0, 3], passes: 2"
    sums = write_table(
        tmp_path,
        "reduce",
        f"{{op: sum, {common}}}",
        "{op: sum, dtype: i32, shape: 100x100x100, layout: [padded, gapped]}",
        "{op: sum, dtype: i32, shape: 15x15x15x15x15, axes: [all, 0+2+4], layout: [row, gapped]}",
    )
    indices = write_table(tmp_path, "argmax", f"{{op: argmax, {common}}}", name="indices.yaml")
    done = run(sums, indices, "--target", "native")
    assert set(done.statuses) == {"pass"}, done


def test_the_sweeps_find_cubs_known_faults_and_no_others():
    done = run("reduce", "argmax", "--target", "cub", "--known", "bundled", "--no-shrink")
    assert done.code == 0, done
    if not done.header["targets"][0]["version"].startswith("3.0."):
        pytest.skip("the faults are known of CUB 3.0")
    found = failures(done)
    assert found["cub/reduce/max/f32/size=3/data=neg-inf"] == {"wrong-value"}
    assert found["cub/argmax/argmax/f32/shape=5x3/axes=1/data=neg-inf"] == {"wrong-tie"}
    assert found["cub/argmax/argmax/f32/size=0"] == {"unwritten"}


@pytest.mark.skipif(not has_target("eigen"), reason="built without Eigen")
def test_eigen_passes_its_own_table():
    done = run("eigen-argmax", "--target", "eigen")
    assert done.code == 0, done
    assert len(done.having("pass")) >= 20


@pytest.mark.parametrize(
    ("fault", "pattern", "kinds"),
    [
        ("wide-load", "*/sum/f32/size=4099/offset=1", {"device-fault"}),
        ("float-atomics", "*/sum/f32/size=*/data=cancelling", {"nondeterministic"}),
        ("default-stream", "*/sum/f32/size=4099", {"wrong-value", "nondeterministic", "unwritten"}),
    ],
)
def test_the_sweep_catches_each_planted_fault(fault, pattern, kinds):
    target = f"planted-gpu:fault={fault}"
    done = run("reduce-sweep", "--target", target, "--filter", pattern, "--no-shrink")
    assert done.code == 1, done
    assert kinds & done.kinds, done
