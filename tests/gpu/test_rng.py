import pytest
from harness import run


def test_native_passes_and_equals_the_reference():
    done = run("rng", "--target", "native")
    assert done.code == 0, done
    passed = {result["id"]: result for result in done.having("pass")}
    assert passed["native/rng/uniform/f32"]["notes"]["reference"] == "philox"
    assert "native/rng/uniform/f32/check=geometry" in passed
    assert "native/rng/raw/u32/check=host" in passed


@pytest.mark.parametrize("seed", [1, 2])
def test_curand_fails_only_as_known(seed):
    done = run("rng", "--target", "curand", "--known", "bundled", "--seed", seed)
    assert done.code == 0, done
    assert done.having("fail")
    assert not [result["id"] for result in done.results if "fixed" in result]
