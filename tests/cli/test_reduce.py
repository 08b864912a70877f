"""The families reduce and argmax: their tables, their verdicts and their planted faults."""

import math
import sys

import pytest
from harness import SANITIZED, assay, plugin, run, write_table

DESIGN_ROWS = (
    "{op: sum, dtype: [u8, u16, u32, u64], size: [0, 1, 2^10-1, 2^20+1], init: 42}",
    "{op: [sum, max], dtype: f32, shape: 72x53x97, axes: [0, 0+2, all], layout: [row, col]}",
    "{op: sum, dtype: f64, size: 2^28, data: wide, tier: full}",
    "{op: max, dtype: f32, values: [-inf, -inf], expect: -inf}",
)
EVERY_DATA = (
    "[exact, uniform, wide, cancelling, small, ties, negative, positive, halves, limits, lowest,"
    " highest, ones, zeros, subnormal, neg-inf, pos-inf, some-inf, nan, nan-first, nan-last,"
    " all-nan, close, normal]"
)


def listed(table):
    done = assay("list", table, "--target", "cpu")
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def lawful(options):
    return f"{plugin('lawful')}:{options}"


def test_example_tables_pass(tmp_path):
    index = (
        "{op: argmax, dtype: i32, shape: 2x2, layout: col, axes: all,"
        " values: [3, 1, 4, 2], expect: 2}"
    )
    tables = (
        write_table(tmp_path, "reduce", *DESIGN_ROWS),
        write_table(tmp_path, "argmax", index, name="index.yaml"),
    )
    done = run(*tables, "--target", "cpu")
    assert done.statuses == ["pass"] * 30, done
    assert "cpu/reduce/sum/u8/size=1023/init=42" in {result["id"] for result in done.results}


@pytest.mark.parametrize("family", ["reduce", "argmax"])
def test_cpu_passes_the_smoke_tier_under_another_seed(family):
    done = run(family, "--target", "cpu", "--tier", "smoke", "--seed", 99)
    assert done.code == 0, done
    assert len(done.having("pass")) > 0.95 * len(done.results), done


@pytest.mark.parametrize(
    ("keys", "settled"),
    [
        ("shape: 2x3x4, axes: -1+0", "shape=2x3x4/axes=0+2"),
        ("shape: 2x3, axes: 1+0", "shape=2x3"),
        ("shape: 1_000, axes: ALL", "size=1000"),
        ("size: 4, out_dtype: float32, init: 0x2a", "size=4/init=42"),
        ("shape: 2x3, strides: -2^2x1", "shape=2x3/strides=-4x1"),
    ],
)
def test_equal_cases_have_one_id(tmp_path, keys, settled):
    table = write_table(tmp_path, "reduce", f"{{op: sum, dtype: f32, {keys}}}")
    assert listed(table) == [f"cpu/reduce/sum/f32/{settled}"]


def test_a_sweep_leaves_out_what_is_undefined(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: [xor, max], dtype: [u8, f32, c64], size: 1}")
    cases = {name.split("/size")[0].split("reduce/")[1] for name in listed(table)}
    assert cases == {"xor/u8", "max/u8", "max/f32"}


@pytest.mark.parametrize(
    ("family", "row", "complaint"),
    [
        ("reduce", "op: sum, dtype: f32, shape: 2x3, axes: 2", "out of range"),
        ("reduce", "op: sum, dtype: f32, shape: 2x3, axes: -3", "out of range"),
        ("reduce", "op: sum, dtype: f32, shape: 2x3, axes: 1+-1", "repeated"),
        ("reduce", "op: sum, dtype: f32, shape: 2x3, axes: first", "such as 0+2"),
        ("reduce", "op: sum, dtype: f32, shape: 2x3x4, axes: 2-1", "no arithmetic"),
        ("reduce", "op: sum, dtype: f32, shape: 2x3x4, axes: 0+2*1", "no arithmetic"),
        ("argmax", "op: argmax, dtype: f32, shape: 2x3x4, axes: 2^0", "no arithmetic"),
        ("reduce", "op: sum, dtype: f32, shape: 2^40x2^40", "overflows"),
        ("reduce", "op: sum, dtype: f32, shape: 2^40x0x2^40, layout: gapped", "overflows"),
        ("reduce", "op: sum, dtype: f32, size: 2^63-1", "overflows"),
        ("reduce", "op: sum, dtype: f32, shape: 4x4, strides: 2^61x1", "overflows"),
        ("reduce", "op: sum, dtype: i8, shape: 2x2, strides: 1x1, values: [1, 2, 3, 4]", "overlap"),
        ("reduce", "op: sum, dtype: f32, shape: scalar, axes: 0", "a scalar has no axes"),
        ("reduce", "op: sum, dtype: i32, out_dtype: f16, size: 2", "integers into f32 or f64"),
        ("argmax", "op: argmax, dtype: f32, shape: 2x3, axes: none", "one axis"),
        ("reduce", "op: sum, dtype: f32, shape: 4x4, strides: 4", "one for each axis"),
        ("reduce", "op: sum, dtype: f32", "give size, shape or values"),
        ("reduce", "op: sum, dtype: f32, size: 4, shape: 2x2", "do not go together"),
        ("reduce", "op: sum, dtype: f32, shape: 2x2, values: [1, 2, 3]", "do not fit"),
        ("reduce", "op: sum, dtype: u8, values: [256]", "256"),
        ("reduce", "op: sum, dtype: u8, size: 1, init: -1", "u8"),
        ("reduce", "op: sum, dtype: f32, values: [1, 2], layout: broadcast", "broadcast axis"),
        ("reduce", "op: sum, dtype: f32, values: [1, 2], expect: 4", "the reference is 3"),
        ("reduce", "op: sum, dtype: f32, values: [1, 2], expect: [1, 2]", "the output has 1"),
        ("reduce", "op: sum, dtype: f32, size: 2, expect: 3", "seed"),
        ("reduce", "op: max, dtype: f32, size: 0, expect: 0", "unspecified"),
        ("reduce", "op: xor, dtype: f32, size: 2", "xor"),
        ("argmax", "op: argmax, dtype: f32, shape: 2x3x4, axes: 0+1", "one axis"),
        ("argmax", "op: argmax, dtype: f32, values: [1, 2, 2], expect: 2", "the reference is 1"),
    ],
)
def test_a_bad_row_is_named(tmp_path, family, row, complaint):
    done = assay("list", write_table(tmp_path, family, f"{{{row}}}"), "--target", "cpu")
    assert done.returncode == 2
    assert "table.yaml:3" in done.stderr
    assert complaint in done.stderr


# Each with the attribute that announces it.
UNUSUAL_CALLS = {
    "overlapping": "dtype: i32, shape: 2x3, strides: 2x1, values: [1, 2, 3, 3, 4, 5], expect: 18",
    "scalar": "dtype: f32, shape: scalar, values: [-7], expect: -7",
    "no_axes": "dtype: i32, axes: none, values: [1, 2], expect: [1, 2]",
    "to_float": "dtype: i8, out_dtype: f32, values: [-100, -100], expect: -200",
}


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized worker")
def test_an_unusual_call_is_checked_where_it_is_offered_and_skipped_elsewhere(tmp_path):
    rows = [f"{{op: sum, {keys}}}" for keys in UNUSUAL_CALLS.values()]
    table = write_table(tmp_path, "reduce", *rows)
    assert run(table, "--target", "cpu").statuses == ["pass"] * len(rows)
    adapter = tmp_path / "older.py"
    adapter.write_text(
        "from assay_bridge import offers\n"
        "FRAMEWORK = 'numpy'\n"
        "@offers('reduce', 'sum', strides='any')\n"
        "def total(x, axes=None, keepdims=False, out_dtype=None):\n"
        "    raise AssertionError\n"
    )
    done = run(table, "--target", adapter, "--python", sys.executable)
    assert done.statuses == ["skip"] * len(rows), done
    for attribute, result in zip(UNUSUAL_CALLS, done.results, strict=True):
        assert attribute in result["reason"]


@pytest.mark.parametrize(
    ("fault", "row", "kind"),
    [
        ("last-index-wins", "argmax, dtype: u8, size: 70001", "wrong-tie"),
        (
            "long-rows-unstepped",
            "argmax, dtype: f32, shape: 3x70001, layout: gapped",
            "wrong-index",
        ),
        ("assumes-contiguous", "sum, dtype: i32, shape: 70001x2, layout: col", "wrong-value"),
        ("tail-skipped", "sum, dtype: i32, size: 70001", "wrong-value"),
    ],
)
def test_periodic_data_hides_no_fault(tmp_path, fault, row, kind):
    family = "argmax" if row.startswith("argmax") else "reduce"
    table = write_table(tmp_path, family, f"{{op: {row}, axes: -1, data: periodic, passes: 0}}")
    assert run(table, "--target", "cpu").statuses == ["pass"]
    assert run(table, "--target", f"planted:fault={fault}", "--no-shrink").kinds == {kind}


def test_cpu_passes_every_operation_on_periodic_data(tmp_path):
    sweep = "dtype: [u8, i8, f16], shape: 2x66001, axes: [0, 1], data: periodic, once: true"
    tables = (
        write_table(tmp_path, "reduce", f"{{op: [sum, product, min, max, xor], {sweep}}}"),
        write_table(tmp_path, "argmax", f"{{op: [argmax, argmin], {sweep}}}", name="index.yaml"),
    )
    done = run(*tables, "--target", "cpu")
    assert set(done.statuses) == {"pass"}, done


@pytest.mark.parametrize(("once", "status"), [("false", "fail"), ("true", "pass")])
def test_once_leaves_out_the_repeats(tmp_path, once, status):
    table = write_table(tmp_path, "reduce", f"{{op: sum, dtype: i32, size: 99, once: {once}}}")
    done = run(table, "--target", "planted:fault=stops-working", "--no-shrink")
    assert done.statuses == [status], done


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    sweep = (
        f"dtype: [f16, f32, f64], data: {EVERY_DATA}, size: {'9' if SANITIZED else '[2, 9, 2500]'}"
    )
    reductions = write_table(
        folder,
        "reduce",
        f"{{op: [sum, product, min, max], {sweep}}}",
        f"{{op: [sum, product], init: 0.1, {sweep}}}",
        "{op: sum, dtype: [i8, f16], size: [0, 5000], init: 42}",
        "{op: sum, dtype: f16, values: [-40000, -40000], init: 30000}",
    )
    indices = write_table(
        folder,
        "argmax",
        f"{{op: argmin, {sweep}}}",
        "{op: argmax, dtype: f32, size: 0}",
        name="indices.yaml",
    )
    return reductions, indices


@pytest.mark.parametrize(
    "options",
    [
        "order=forward",
        "order=backward,flush=yes",
        "order=pairwise",
        "order=kahan,promise=infinities=nan",
        "order=forward,accumulator=f16",
        "order=pairwise,accumulator=bf16,flush=yes",
    ],
)
def test_what_a_target_declares_is_never_held_against_it(every_kind, options):
    done = run(*every_kind, "--target", lawful(options))
    assert done.code == 0, done
    assert len(done.having("pass")) > 0.5 * len(done.results), done


@pytest.mark.parametrize(
    ("family", "row", "options", "kind"),
    [
        (
            "reduce",
            "op: sum, dtype: f32, size: 10^5, data: positive",
            "promise=depth=2",
            "inaccurate",
        ),
        (
            "reduce",
            "op: sum, dtype: f32, size: 999",
            "accumulator=f16,promise=accumulator=f32",
            "wrong-value",
        ),
        (
            "reduce",
            "op: sum, dtype: f32, size: 999, data: positive",
            "promise=accumulator=f64",
            "inaccurate",
        ),
        (
            "reduce",
            "op: product, dtype: f32, size: 999, data: uniform",
            "promise=accumulator=f64",
            "inaccurate",
        ),
        (
            "reduce",
            "op: sum, dtype: f32, values: [2^24, 1, 1], expect: 2^24+2",
            "order=forward",
            "wrong-value",
        ),
        ("reduce", "op: max, dtype: f32, values: [1, nan]", "promise=nan=propagate", "wrong-value"),
        (
            "reduce",
            "op: max, dtype: f32, values: [1e-45]",
            "flush=yes,promise=subnormals=keep",
            "wrong-value",
        ),
        ("argmax", "op: argmax, dtype: f32, size: 999", "promise=ties=first", "wrong-tie"),
        (
            "argmax",
            "op: argmax, dtype: f32, values: [1, nan]",
            "promise=nan=propagate",
            "wrong-index",
        ),
        ("argmax", "op: argmax, dtype: f32, values: [nan]", "promise=nan=propagate", "index-range"),
        ("argmax", "op: argmax, dtype: f32, size: 0", "promise=empty=1", "wrong-index"),
    ],
)
def test_a_false_promise_is_found(tmp_path, family, row, options, kind):
    done = run(write_table(tmp_path, family, f"{{{row}}}"), "--target", lawful(options))
    assert (done.code, done.kinds) == (1, {kind}), done


def test_a_lost_infinity_is_shown_with_the_promise_that_allows_it(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: f32, size: 999, data: nan-last}")
    assert run(table, "--target", lawful("order=kahan")).statuses == ["pass"]
    values = ", ".join(["1"] * 9 + ["inf", "1", "1"])
    table = write_table(tmp_path, "reduce", f"{{op: sum, dtype: f32, values: [{values}]}}")
    (failure,) = run(table, "--target", lawful("order=kahan"), "--no-shrink").results
    (found,) = failure["findings"]
    assert "infinities=nan" in found["message"]
    assert found["input"].endswith("...] with inf at 9")


@pytest.mark.parametrize(
    ("fault", "row", "error"),
    [
        ("max-from-zero", "op: max, dtype: i8, values: [-128]", 128),
        ("init-narrowed", "op: sum, dtype: i64, size: 0, init: -2^40", 2**40),
        ("max-from-zero", "op: max, dtype: f32, values: [-inf]", math.inf),
        ("max-from-zero", "op: max, dtype: f32, values: [-1]", 2**23),
        ("reduce-flushes", "op: product, dtype: f32, values: [1e-45, inf], expect: inf", math.inf),
    ],
)
def test_a_wrong_value_has_a_size(tmp_path, fault, row, error):
    table = write_table(tmp_path, "reduce", f"{{{row}}}")
    (failure,) = run(table, "--target", f"planted:fault={fault}", "--no-shrink").results
    (found,) = failure["findings"]
    assert (found["kind"], float(found["error"]), found["unit"]) == ("wrong-value", error, "ulp")


def sweep_with(fault, family, pattern):
    options = ("--tier", "smoke", "--filter", pattern, "--no-shrink")
    return run(family, "--target", f"planted:fault={fault}", *options)


# Each fault, a filter that keeps the general sweeps short, and what it must be reported as.
FAULTS = [
    ("pointer-rounded-down", "reduce", "*/offset=*", "wrong-value"),
    ("tail-skipped", "reduce", "*/sum/f32/*", "wrong-value"),
    ("tail-skipped", "reduce", "*/max/f32/*", "wrong-value"),
    ("assumes-contiguous", "reduce", "*/layout=col", "wrong-value"),
    ("index-in-memory-order", "argmax", "*/layout=col", "wrong-index"),
    ("empty-unwritten", "reduce", "*/size=0", "unwritten"),
    ("wrong-output-shape", "reduce", "*/keepdims=*", "wrong-shape"),
    ("accumulator-16-bit", "reduce", "*/f16/*=halves", "wrong-value"),
    ("partials-16-bit", "reduce", "*/sum/f16/*", "wrong-value"),
    ("init-per-block", "reduce", "*/init=*", "wrong-value"),
    ("max-from-zero", "reduce", "*/max/*/data=*", "wrong-value"),
    ("max-from-lowest", "reduce", "*/max/*/data=*", "wrong-value"),
    ("output-not-cleared", "reduce", "*/sum/u8/*", "wrong-value"),
    ("atomic-merge", "reduce", "*/sum/f32/*/data=*", "nondeterministic"),
    ("workspace-assumed-zero", "reduce", "*/sum/u8/*", "wrong-value"),
    ("counter-left-set", "reduce", "*/sum/f32/*", "unwritten"),
    ("workspace-understated", "reduce", "*/sum/f32/*", "out-of-bounds-write"),
    ("input-modified", "reduce", "*/sum/f32/*", "input-modified"),
    ("last-index-wins", "argmax", "*/f32/size=*", "wrong-tie"),
    ("bare-greater", "argmax", "*/data=*", "wrong-index"),
    ("order-by-bits", "argmax", "*/data=*", "wrong-index"),
    ("reduce-flushes", "reduce", "*/data=*", "wrong-value"),
    ("argmax-flushes", "argmax", "*/data=*", "wrong-index"),
    *(
        (f"{op}-compares-narrow", family, f"*/{dtype}/*=close", kind)
        for op, family, kind in (
            ("max", "reduce", "wrong-value"),
            ("argmax", "argmax", "wrong-index"),
        )
        for dtype in ("i32", "i64", "f64")
    ),
    ("init-narrowed", "reduce", "*/i64/*/init=*", "wrong-value"),
    ("init-narrowed", "reduce", "*/f64/*/init=*", "inaccurate"),
    ("nan-not-stored", "reduce", "*/max/*=nan", "unwritten"),
    ("nan-not-stored-unpromised", "reduce", "*/max/*=nan", "unwritten"),
    ("nan-not-stored-unpromised", "reduce", "*/sum/*=nan", "unwritten"),
    ("sentinel-index", "argmax", "*=all-nan", "index-range"),
]


@pytest.mark.skipif(SANITIZED, reason="so many runs of one sweep are slow")
@pytest.mark.parametrize(("fault", "family", "pattern", "kind"), FAULTS)
def test_the_general_sweeps_find_a_planted_fault(fault, family, pattern, kind):
    done = sweep_with(fault, family, pattern)
    assert done.code == 1, done
    assert kind in done.kinds, done


@pytest.mark.skipif(SANITIZED, reason="the sanitizer reports the crash first")
@pytest.mark.parametrize(
    ("fault", "pattern"),
    [("wide-load-always", "*/sum/f32/*/offset=*"), ("unsigned-offsets", "*/f32/size=5/*=reversed")],
)
def test_the_general_sweeps_find_a_planted_crash(fault, pattern):
    done = sweep_with(fault, "reduce", pattern)
    assert done.code == 1, done
    assert done.having("crash"), done


@pytest.mark.parametrize(
    ("fault", "family", "row", "smallest"),
    [
        (
            "max-from-lowest",
            "reduce",
            "op: max, shape: 9x70, axes: 1, data: neg-inf",
            "values: [-inf]}",
        ),
        ("tail-skipped", "reduce", "op: sum, size: 2^16+1, offset: 3, init: 5", "size: 1025}"),
        ("index-in-memory-order", "argmax", "op: argmax, shape: 9x8x7, layout: col", "shape: 2x2,"),
    ],
)
def test_a_failure_shrinks_to_a_row_that_still_fails(tmp_path, fault, family, row, smallest):
    target = ("--target", f"planted:fault={fault}")
    (failure,) = run(write_table(tmp_path, family, f"{{dtype: f32, {row}}}"), *target).results
    assert smallest in failure["shrunk"]
    pasted = run(write_table(tmp_path, family, failure["shrunk"]), *target)
    assert pasted.kinds == {found["kind"] for found in failure["findings"]}, pasted
