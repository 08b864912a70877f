"""Confirms a framework's cmath and rmath findings without assay's bridge or references.

    python framework_functions.py numpy|torch|cupy|jax|numba RECORD...

Each finding's input goes through the framework again. It must give the recorded result, and that
must disagree with mpmath; or, where an input is real or has a zero, an infinity or a NaN, with the
C library's long double functions.
"""

import cmath
import collections
import importlib
import json
import math
import operator
import re
import sys
import warnings

import mpmath
import numpy

LIMIT_ULP = 10
NAMES = {"phase": "angle", "mul": "multiply", "div": "divide", "pow": "power"}
OPERATORS = {"abs": abs, "mul": operator.mul, "div": operator.truediv, "pow": operator.pow}
NUMBER = r"[+-]?(?:nan|inf|[0-9.]+(?:e[+-]?[0-9]+)?)"
TYPES = {"c64": "c8", "c128": "c16", "f16": "f2", "f32": "f4", "f64": "f8"}
# NumPy lacks these. Each has CuPy's name, JAX's, and its true value.
SPECIAL = {
    "erf": ("erf", "erf", mpmath.erf),
    "erfc": ("erfc", "erfc", lambda x: mpmath.erfc(min(x, 200))),
    "erfinv": ("erfinv", "erf_inv", lambda x: mpmath.erfinv(x) if abs(x) <= 1 else mpmath.nan),
    "lgamma": (
        "gammaln",
        "lgamma",
        lambda x: mpmath.inf if math.isinf(x) or x <= 0 == x % 1 else mpmath.loggamma(x).real,
    ),
    "rsqrt": ("rsqrt", "rsqrt", None),
}


def numpy_name(op):
    return NAMES.get(op) or re.sub("^a(sin|cos|tan)", r"arc\1", op)


def by_numba(op, operands):
    vars(numpy).setdefault("row_stack", numpy.vstack)
    from numba import cuda

    module = cmath if op == "rect" or numpy.iscomplexobj(operands[0]) else math
    function = getattr(module, op.replace("_base", ""), None) or OPERATORS[op[:3]]

    def unary(result, z):
        result[cuda.grid(1)] = function(z[cuda.grid(1)])

    def binary(result, z, w):
        result[cuda.grid(1)] = function(z[cuda.grid(1)], w[cuda.grid(1)])

    result = numpy.full(len(operands[0]), math.nan, numpy.result_type(operands[0], 1j))
    result = result if module is cmath else result.real.copy()
    cuda.jit(unary if len(operands) == 1 else binary)[len(result), 1](result, *operands)
    return result


def by_framework(name, op, operands):
    if name == "numba":
        return by_numba(op, operands)
    module = __import__(name)
    if name == "torch":
        function = getattr(module, numpy_name(op).replace("power", "pow"))
        return function(*(module.from_numpy(z).cuda() for z in operands)).cpu().numpy()
    arrays, spelled = module, numpy_name(op)
    if name == "jax":
        module.config.update("jax_enable_x64", True)
        arrays = module.numpy
        module, spelled = (module.lax, SPECIAL[op][1]) if op in SPECIAL else (arrays, spelled)
    elif op in SPECIAL:
        module = importlib.import_module("cupyx" if op == "rsqrt" else "cupyx.scipy.special")
        spelled = SPECIAL[op][0]
    result = getattr(module, spelled)(*map(arrays.asarray, operands))
    return result.get() if name == "cupy" else numpy.asarray(result)


def parse(text, kind):
    """The numbers of a finding, such as `1-2i, 3+0i`."""
    parts = [list(map(float, re.findall(NUMBER, each))) for each in text.split(", ")]
    return [kind(complex(*each) if len(each) == 2 else each[0]) for each in parts]


def exact(op, point):
    """The parts of the true result, as long doubles."""
    if op == "rsqrt":
        return [1 / numpy.sqrt(numpy.longdouble(point[0])), 0]
    if op in SPECIAL:
        x = float(point[0])
        with mpmath.workprec(200):
            value = math.nan if math.isnan(x) else SPECIAL[op][2](x)
        if value == 0:
            return [numpy.longdouble(x if x == 0 else 0), 0]
        return [
            to_long_double(value) if mpmath.isfinite(value) else numpy.longdouble(float(value)),
            0,
        ]
    if numpy.isrealobj(point[0]):
        return [getattr(numpy, numpy_name(op))(*map(numpy.longdouble, point)), 0]
    parts = [float(part) for z in point for part in (z.real, z.imag)]
    if op == "rect":
        parts = parts[::2]
    if all(map(math.isfinite, parts)) and (all(parts) or op in ("pow", "log_base", "rect")):
        names = {"phase": "arg", "log_base": "log", "pow": "power"}
        function = OPERATORS.get(op) or getattr(mpmath, names.get(op, op))
        if op == "rect":
            value = mpmath.rect(*parts)
        elif op in ("pow", "log_base") and point[0].imag == 0 and numpy.signbit(point[0].imag):
            value = mpmath.conj(function(*(mpmath.mpc(complex(z).conjugate()) for z in point)))
        else:
            value = function(*(mpmath.mpc(complex(z)) for z in point))
        return [to_long_double(part) for part in (value.real, value.imag)]
    value = getattr(numpy, numpy_name(op))(*map(numpy.clongdouble, point))
    return [value.real, value.imag]


def to_long_double(number):
    fraction, exponent = mpmath.frexp(number)
    return numpy.ldexp(numpy.longdouble(mpmath.nstr(fraction, 25)), max(-9999, min(exponent, 9999)))


def same(one, other):
    signs_agree = numpy.signbit(one) == numpy.signbit(other)
    return bool(numpy.isnan(one) and numpy.isnan(other) or one == other and signs_agree)


def is_wrong(got, want, by_norm, limit):
    kind = type(got.real)
    for part, true in zip((got.real, got.imag), want):
        rounded = kind(true)
        if part == rounded or not (numpy.isfinite(part) and numpy.isfinite(rounded)):
            if not same(part, rounded) and not (by_norm and part == rounded):
                return True
            continue
        scale = kind(max(map(abs, want)) if by_norm else abs(true))
        if abs(part - true) > limit * (scale - numpy.nextafter(scale, kind(-1))):
            return True
    return False


def read_findings(name, paths):
    """By operation, dtype and whether the second input is a scalar. Numba's rule is another
    standard, and polar is abs and phase."""
    groups = collections.defaultdict(list)
    for path in paths:
        with open(path) as lines:
            for result in map(json.loads, lines):
                found = re.match(f"{name}/[cr]math/([^/]+)/([cf][0-9]+)/", result.get("id", ""))
                if found and "numba_ulps" not in result["id"] and found[1] != "polar":
                    groups[(*found.groups(), "/layout=scalar/only=y" in result["id"])] += [
                        finding for finding in result.get("findings", []) if "input" in finding
                    ]
    return {key: findings for key, findings in groups.items() if findings}


def confirm(name, op, dtype, scalar, findings):
    """Yields each finding's kind and what became of it."""
    kind = numpy.dtype(TYPES[dtype]).type
    points = [parse(finding["input"], kind) for finding in findings]
    operands = [numpy.array(column) for column in zip(*points)]
    operands = [z.real.copy() for z in operands] if op == "rect" else operands
    if scalar:
        results = [by_framework(name, op, [numpy.full(2, x), y[None]])[0] for x, y in points]
    else:
        results = by_framework(name, op, operands)
    by_norm = len(operands) == 2 and op != "rect" and dtype[0] == "c"
    for finding, point, result in zip(findings, points, results):
        got, (recorded,) = kind(result), parse(finding["got"], kind)
        if not (same(got.real, recorded.real) and same(got.imag, recorded.imag)):
            outcome = "NOT REPEATED"
        else:
            wrong = is_wrong(got, exact(op, point), by_norm, 0 if op == "conj" else LIMIT_ULP)
            outcome = "confirmed" if wrong else "NOT WRONG"
        if outcome != "confirmed":
            print(outcome, op, dtype, finding["input"], "gives", got, "not", finding["want"])
        yield finding["kind"], outcome


def main(name, *paths):
    mpmath.mp.prec = 4400
    warnings.simplefilter("ignore")
    tally = collections.Counter()
    for group, findings in read_findings(name, paths).items():
        tally.update(confirm(name, *group, findings))
    for (kind, outcome), count in sorted(tally.items()):
        print(f"{name}: {count} {kind} {outcome}")
    return int(any(outcome != "confirmed" for _, outcome in tally))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
