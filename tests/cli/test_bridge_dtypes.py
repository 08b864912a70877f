"""The Python bridge reads an element by its dtype's description."""

import math
import runpy

import numpy as np
import pytest
from harness import ROOT

bridge = runpy.run_path(str(next(ROOT.glob("runner/python/**/dtypes.py"))))


@pytest.mark.parametrize("name", ["i8", "i64", "u8", "u64", "f16", "f32", "f64", "c64", "c128"])
def test_an_element_has_the_value_that_numpy_gives_it(name):
    dtype = bridge["DTYPES"][name]
    random = np.random.default_rng(1)
    edges = [bytes(dtype.size), b"\xff" * dtype.size, b"\1".ljust(dtype.size, b"\0")]
    for element in [*edges, *(random.bytes(dtype.size) for _ in range(500))]:
        want = np.frombuffer(element, dtype.numpy_name).item()
        assert repr(bridge["unpack"](name, element)) == repr(want)


def test_formats_that_numpy_lacks():
    patterns = [bytes([bits]) for bits in (0x01, 0x7B, 0xFC, 0x7E, 0x7F)]
    values = [[bridge["unpack"](name, bits) for bits in patterns] for name in ("e4m3", "e5m2")]
    np.testing.assert_equal(values[0], [2**-9, 352, -384, 448, math.nan])
    np.testing.assert_equal(values[1], [2**-16, 57344, -math.inf, math.nan, math.nan])
    assert bridge["unpack"]("bf16", b"\xc0\xbf") == -1.5
