"""`assay.check` on the GPU frameworks, where those are installed."""

import sys

import pytest
from harness import HOME

sys.path.insert(0, str(HOME / "python"))
import assay  # noqa: E402

torch = pytest.importorskip("torch")
triton = pytest.importorskip("triton")
tl = triton.language

ROWS = {"shape": [(3, 33), (5, 200)], "axes": 1}


def check(function, framework="torch", **options):
    options = {"cases": ROWS, "arguments": ["--no-shrink"], **options}
    return assay.check(function, "reduce.max", framework=framework, **options)


@triton.autotune([triton.Config({}, num_warps=warps) for warps in (1, 2)], key=[])
@triton.jit
def row_max(x, y, n):
    i = tl.arange(0, 256)
    row = tl.program_id(0)
    tl.store(y + row, tl.max(tl.load(x + row * n + i, i < n, -float("inf"))))


def launch(kernel, x):
    y = x.new_empty(len(x))
    kernel[(len(x),)](x, y, x.shape[1])
    return y


def test_a_kernel_that_has_already_run_here_reaches_the_worker():
    launch(row_max, torch.ones(2, 2, device="cuda"))
    assert len(check(lambda x, axes: launch(row_max, x)).passed) == 2


def test_a_sticky_error_of_a_local_kernel_costs_one_case():
    @triton.jit
    def stray(x, y, n):
        i = tl.arange(0, 256)
        row = tl.program_id(0)
        far = (n == 33).to(tl.int64) << 40
        tl.store(y + row + far, tl.max(tl.load(x + row * n + i, i < n, -float("inf"))))

    with pytest.raises(assay.Failure) as caught:
        check(lambda x, axes: launch(stray, x))
    assert [result.status for result in caught.value.report.results] == ["crash", "pass"]
    assert torch.ones(3, device="cuda").sum() == 3


def halves_on_side_streams(joined):
    sides = []

    def maxima(x, axes):
        sides.extend(torch.cuda.Stream() for _ in range(2 - len(sides)))
        given = torch.cuda.current_stream()
        y = x.new_empty(len(x))
        for side, part in zip(sides, (slice(1), slice(1, None))):
            side.wait_stream(given)
            with torch.cuda.stream(side):
                torch.amax(x[part], axes, out=y[part])
        for index in joined:
            given.wait_stream(sides[index])
        return y

    return maxima


def test_every_side_stream_must_be_joined():
    assert len(check(halves_on_side_streams([0, 1]), dtypes="f32").passed) == 2
    with pytest.raises(assay.Failure, match="unjoined-work"):
        check(halves_on_side_streams([1]), dtypes="f32")


def test_a_compiled_function_is_never_run_eagerly():
    def spoil(graph, inputs):
        return lambda *given: [result + 1000 for result in graph(*given)]

    compiled = torch.compile(lambda x, axes: x.amax(axes), backend=spoil, dynamic=False)
    with pytest.raises(assay.Failure) as caught:
        check(compiled, cases={"shape": [(2, n) for n in range(2, 14)], "axes": 1})
    assert not caught.value.report.passed


@pytest.mark.parametrize("framework", ["cupy", "jax"])
def test_the_other_frameworks(framework):
    pytest.importorskip(framework)
    assert len(check(lambda x, axes: x.max(axes), framework, dtypes="f32 f64").passed) == 4


def test_a_convolution_is_held_to_its_reference_function():
    conv = assay.Operation(
        "conv",
        inputs={"x": "b c n", "w": "o c k"},
        outputs={"y": "b o (n-k+1)"},
        extents={"k": "usually 3 5, at most n"},
        reference=lambda x, w: torch.nn.functional.conv1d(x, w),
    )

    def by_taps(x, w):
        windows = x.float().unfold(-1, w.shape[-1], 1)
        return (windows[:, None] * w[:, :, None]).sum((2, 4)).to(x.dtype)

    options = {"framework": "torch", "dtypes": "bf16 f32", "tier": "smoke"}
    assert [result.reason for result in assay.check(by_taps, conv, **options).skipped] == []
