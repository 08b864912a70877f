"""Tables that hold `cpu` and `native` to the error bounds of their analysis, not just their
promise, at the places where their arithmetic changes its method."""

import math

ONE_INPUT = (
    "abs, phase, polar, exp, log, log10, sqrt, sin, cos, tan, sinh, cosh, tanh, "
    "asin, acos, atan, asinh, acosh, atanh"
)
TWO_INPUTS = "mul, div, pow, log_base"
BOUND = {"c64": 0.5001, "c128": 0.503}

# Closest to a multiple of pi/2: of all numbers; under 2^30; under 2^30 and relative to its size.
HARDEST_ANGLES = {
    "c64": ["0x1.f37c8ap+95", "0x1.f9cbe2p+7", "0x1.27a94ap+29"],
    "c128": ["0x1.6ac5b262ca1ffp+849", "0x1.6c6cbc45dc8dep+5", "0x1.b951f1572eba5p+23"],
}


def values_row(ops, dtype, points, more=""):
    values = ", ".join(f"{x.hex()}{'' if y < 0 else '+'}{y.hex()}i" for x, y in points)
    return f"{{op: [{ops}], dtype: {dtype}, values: [{values}], ulp: {BOUND[dtype]}{more}}}"


def region_rows(regions, samples):
    return [
        f"{{op: [{ONE_INPUT}, rect, {TWO_INPUTS}], dtype: {dtype}, region: [{regions}], "
        f"samples: {samples}, ulp: {bound}}}"
        for dtype, bound in BOUND.items()
    ]


def reduction_rows():
    """An angle in every binade, so that each bit of the table of 2/pi is used."""
    rows = []
    for dtype, top in (("c64", 128), ("c128", 1024)):
        angles = [math.ldexp(0xC90FDB, exponent - 23) for exponent in range(top)]
        angles += map(float.fromhex, HARDEST_ANGLES[dtype])
        rows.append(values_row("exp, tanh", dtype, [(0.0, angle) for angle in angles]))
    return rows


def seam_rows():
    """Both sides of each size at which c128 changes its kind of number or of reduction."""
    seams = [2.0**-200, 1.0, 200.0, 1500.0, 2.0**30, 2.0**200]
    sizes = [0.0, 5e-324, *seams, *(math.nextafter(seam, 0) for seam in seams)]
    points = [(x, y) for x in sizes for y in sizes]
    pairs = [point for z in points for point in (z, z[::-1])]
    return [values_row(ONE_INPUT, "c128", points), values_row(TWO_INPUTS, "c128", pairs)]


def subnormal_rows():
    """Results with 40 to 52 bits, where rounding to 53 bits first would often add up to 1/4 ULP."""
    points = [(-708.4 - step / 32, 1.0) for step in range(256)]
    return [values_row("exp", "c128", points)]


def cancelling_rows():
    """Cassini's identity makes one part the difference of two 100-bit products that differ by 1."""
    a, b, c = 1304969544928657.0, 2111485077978050.0, 3416454622906707.0
    points = [(a, b), (c, b), (a, b), (c, -b)]
    return [values_row("mul, div", "c128", points, ", measure: component")]


def method_rows():
    return reduction_rows() + seam_rows() + subnormal_rows() + cancelling_rows()
