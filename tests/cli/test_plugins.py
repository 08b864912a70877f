"""The ABI, from a plugin writer's side."""

import pytest
from harness import BUILD, assay, plugin, run, write_table

UNRULY = plugin("unruly")


def test_the_c_example_passes_and_skips_what_it_does_not_take():
    done = run("reduce", "--target", BUILD / "examples/sum_host.so", "--tier", "smoke")
    assert done.code == 0
    assert any("init=42" in result["id"] for result in done.having("pass"))
    assert "unsupported: does not take 'axes'" in {skip["reason"] for skip in done.having("skip")}
    assert done.having("pass")[0]["promises"] == {"accumulator": "f64", "deterministic": "yes"}


@pytest.mark.parametrize(
    "family, row",
    [
        (
            "rng",
            "{op: script, dtype: i32, steps: [seed 5, dimensions 2 -> 103, raw u32 4096],"
            " same_as: [seed 5, raw u32 4096], differs_from: [seed 6, raw u32 4096]}",
        ),
        ("atomics", "{op: add, dtype: c128, cells: 32, threads: 1}"),
    ],
)
def test_a_script_and_an_atomic(tmp_path, family, row):
    done = run(write_table(tmp_path, family, row), "--target", plugin("abi_tour"))
    assert done.statuses == ["pass"], done


def test_an_output_of_the_targets_own(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, shape: 3x5x7, axes: 2}")
    [result] = run(table, "--target", plugin("abi_tour")).results
    assert result["status"] == "pass" and "did not apply" in result["notes"]["guards"]


@pytest.mark.parametrize("misbehaviour", ["short-table", "newer-minor"])
def test_tables_of_other_minor_versions_load(sums, misbehaviour):
    assert run(sums, "--target", UNRULY, env={"UNRULY": misbehaviour}).statuses == ["pass"] * 3


@pytest.mark.parametrize(
    "misbehaviour, code, message",
    [
        ("newer-major", 2, "built for ABI 2.0"),
        ("no-run", 2, "`run`"),
        ("crash-on-load", 3, "while loading, the process was killed by signal 6"),
        ("misspelt-promise", 3, "did you mean 'deterministic'"),
    ],
)
def test_a_broken_plugin_gets_one_message(sums, misbehaviour, code, message):
    done = assay("run", sums, "--target", UNRULY, env={"UNRULY": misbehaviour})
    assert done.returncode == code and message in done.stderr and done.stderr.count("\n") == 1


def test_a_targets_floating_point_mode_does_not_reach_the_reference(tmp_path):
    """Flushing is left on in every thread, as loading a fast-math library can leave it."""
    row = "{op: sum, dtype: f64, size: [3, 2^20], data: [subnormal, exact]}"
    arguments = [write_table(tmp_path, "reduce", row), "--target", plugin("flushing")]
    done = run(*arguments, "--no-shrink")
    assert done.statuses == ["fail", "pass"] * 2
    assert all(result["findings"][0]["want"] != "0" for result in done.having("fail"))
    assert run(*arguments, "--promise", "subnormals=flush").code == 0


def test_files_that_are_not_plugins(sums):
    for path, message in [
        (BUILD / "lib/assay/libassay-worker.so", "does not export assay_target_entry"),
        (sums, "does not load"),
    ]:
        done = assay("run", sums, "--target", path)
        assert done.returncode == 2 and message in done.stderr


def test_a_plugin_in_the_current_folder(sums):
    assert assay("run", sums, "--target", UNRULY.name, cwd=UNRULY.parent).returncode == 0
