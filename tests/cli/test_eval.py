"""`assay eval`, and through it the reference against CPython's test vectors."""

import math
import os
import pty
import subprocess
import sysconfig
from collections import defaultdict
from pathlib import Path

import pytest
from harness import ASSAY, assay, plugin


def numbers(line):
    return [float.fromhex(word) for word in line.split()]


def cpython_cases():
    library = Path(sysconfig.get_path("stdlib"))
    path = next(library.glob("test/**/cmath_testcases.txt"), None)
    if path is None:
        pytest.skip("this Python was installed without its test suite")
    cases = defaultdict(list)
    for line in path.read_text().splitlines():
        if line.strip() and not line.startswith("--"):
            name, function, x, y, _, real, imaginary, *flags = line.split()
            cases[function].append((name, float(x), float(y), float(real), float(imaginary), flags))
    return cases


def agrees(ours, theirs, sign_is_free):
    if math.isnan(ours) or math.isnan(theirs):
        return math.isnan(ours) and math.isnan(theirs)
    return abs(ours).hex() == abs(theirs).hex() if sign_is_free else ours.hex() == theirs.hex()


def standards_differ(function, x, y):
    """Older Pythons give NaN in both parts here; C23 gives a number in one."""
    return (
        (function == "tanh" and x == 0 and not math.isfinite(y))
        or (function == "tan" and y == 0 and not math.isfinite(x))
        or (function == "acosh" and x == 0 and math.isnan(y))
    )


def test_reference_agrees_with_cpython():
    compared, different = 0, []
    for function, cases in cpython_cases().items():
        points = "".join(f"{x.hex()} {y.hex()}\n" for _, x, y, *_ in cases)
        lines = assay("eval", function, "--dtype", "c128", input=points).stdout.splitlines()
        for (name, x, y, real, imaginary, flags), line in zip(cases, lines, strict=True):
            ours = numbers(line)
            if standards_differ(function, x, y):
                continue
            compared += 1
            if not (
                agrees(ours[0], real, "ignore-real-sign" in flags)
                and agrees(ours[1], imaginary, "ignore-imag-sign" in flags)
            ):
                different.append((name, ours, real, imaginary))
    assert compared > 2000
    assert different == []


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("sqrt --dtype c64 -4 -0", "0x0p+0 -0x1p+1"),
        ("sqrt --dtype complex128 2 0", "0x1.6a09e667f3bcdp+0 0x0p+0"),
        ("sqrt --dtype c64 0x1p1 0", "0x1.6a09e6p+0 0x0p+0"),
        ("sqrt --dtype c64 3+4i", "0x1p+1 0x1p+0"),
        ("log --dtype c64 -inf nan", "inf nan"),
        ("abs --dtype c64 3 4", "0x1.4p+2"),
        ("isinf --dtype c64 nan inf", "1"),
        ("rect --dtype c128 2 0", "0x1p+1 0x0p+0"),
        ("mul --dtype c128 1 2 3 4", "-0x1.4p+2 0x1.4p+3"),
        ("tanh --dtype c128 1e7 1", "0x1p+0 0x0p+0"),
        ("sqrt --dtype c64 --target libm -4 0", "0x0p+0 0x1p+1 0x0p+0 0x1p+1 0 0"),
        (
            "sqrt --dtype c64 --target planted:fault=cut-by-comparison -4 -0",
            "0x0p+0 -0x1p+1 0x0p+0 0x1p+1 0 1.67772e+07",
        ),
    ],
)
def test_one_point(arguments, line):
    done = assay("eval", *arguments.split())
    assert (done.returncode, done.stdout) == (0, line + "\n"), done.stderr


def test_errors_are_measured_from_the_exact_value():
    done = assay("eval", "sqrt", "--dtype", "c64", "--target", "libm", 2, 0)
    error = abs(float.fromhex("0x1.6a09e6p+0") - math.sqrt(2)) * 2**23
    assert float(done.stdout.split()[4]) == pytest.approx(error, rel=1e-5)


def test_many_points_keep_their_order():
    points = "# squares\n\n" + "".join(f"{k * k} 0\r\n" for k in range(5000))
    done = assay("eval", "sqrt", "--dtype", "c128", "--target", "libm", input=points)
    assert [numbers(line)[2] for line in done.stdout.splitlines()] == list(range(5000))


@pytest.mark.parametrize("target", [[], ["--target", "libm"]])
@pytest.mark.parametrize("bad", ["1", "1 2 3 4 5 6", "1 x", "1 2\0 3", "1e99 0"])
def test_a_bad_line_is_named_and_earlier_ones_are_answered(target, bad):
    done = assay("eval", "sqrt", "--dtype", "c64", *target, input=f"4 0\n{bad}\n9 0\n")
    assert done.returncode == 2
    assert "line 2" in done.stderr
    assert [numbers(line)[0] for line in done.stdout.splitlines()] == [2]


@pytest.mark.parametrize(
    ("arguments", "code", "hint"),
    [
        ("--dtype c64", 2, "name a function"),
        ("sqrt 1 0", 2, "--dtype"),
        ("sqtr --dtype c64 1 0", 2, "sqrt"),
        ("sqrt --dtype i32 1", 2, "c64"),
        ("sqrt --dtype c64 1", 2, "RE IM"),
        ("sqrt --dtype c64 --target limb 1 0", 2, "libm"),
        ("sqrt --dtype c64", 3, "no points"),
        ("rect --dtype c64 --target libm 1 0", 3, "C has no rect"),
    ],
)
def test_refusals_say_what_to_do(arguments, code, hint):
    done = assay("eval", *arguments.split(), input="")
    assert (done.returncode, done.stdout) == (code, "")
    assert hint in done.stderr


def test_a_crash_is_a_finding():
    target = f"{plugin('complex_quirks')}:quirk=abort"
    done = assay("eval", "conj", "--dtype", "c64", "--target", target, 1, 0)
    assert (done.returncode, done.stdout) == (1, "")
    assert "crash" in done.stderr


def test_a_terminal_gets_words():
    reader, writer = pty.openpty()
    target = "planted:fault=positive-zeros"
    arguments = [ASSAY, "eval", "cosh", "--dtype", "c64", "--target", target, "-0", "0"]
    subprocess.run(arguments, stdout=writer, check=True, timeout=60)
    shown = os.read(reader, 4096).decode()
    os.close(reader)
    os.close(writer)
    assert "cosh(-0+0i) in c64" in shown
    assert "rounded 1-0i" in shown
    assert "wrong-zero-sign" in shown
