"""--sanitize on kernels that give the right sum by luck, and --dump on a GPU."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, run, write_table

# Only sums of three elements are at fault, and both faults leave the result right.
SOURCE = r"""
#include <assay/target.h>

__global__ void sum(const unsigned *values, int count, unsigned *total, bool faulty) {
    __shared__ volatile unsigned shared[2];
    if (RACY && faulty) {
        shared[0] = threadIdx.x;
    }
    if (threadIdx.x == 0) {
        unsigned partial = 0;
        for (int i = 0; i < count; i++) {
            partial += values[i];
        }
        if (STRAY && faulty) {
            shared[1] = values[count];
        }
        *total = partial;
    }
}

static assay_status run(assay_call *call) {
    int count = (int)assay_element_count(call->inputs);
    sum<<<1, 64, 0, (cudaStream_t)call->stream>>>((const unsigned *)call->inputs[0].data, count,
                                                  (unsigned *)call->outputs[0].data, count == 3);
    return ASSAY_OK;
}

const assay_target *assay_target_entry() {
    static assay_target target = {sizeof target, ASSAY_ABI, "mine", "1", ASSAY_CUDA};
    target.supports = [](assay_call *) -> assay_status { return ASSAY_OK; };
    target.run = run;
    return &target;
}
"""


@pytest.mark.skipif(
    not (shutil.which("nvcc") and shutil.which("compute-sanitizer")), reason="needs the toolkit"
)
@pytest.mark.parametrize(
    ("tool", "says"), [("racecheck", "Race reported"), ("memcheck", "Invalid __global__ read")]
)
def test_a_report_fails_its_own_case_and_no_other(tmp_path, tool, says):
    (tmp_path / "mine.cu").write_text(SOURCE)
    faults = [f"-DRACY={tool == 'racecheck':d}", f"-DSTRAY={tool == 'memcheck':d}"]
    build = ["nvcc", "-shared", "-Xcompiler=-fPIC", "-lineinfo", "-arch=native", *faults]
    subprocess.run(
        [*build, f"-I{ROOT}/include", "mine.cu", "-o", "mine.so"], cwd=tmp_path, check=True
    )
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: [1, 2, 3, 4, 5]}")
    arguments = [table, "--target", tmp_path / "mine.so", "--no-shrink"]
    assert run(*arguments).code == 0
    done = run(*arguments, "--sanitize", tool)
    assert done.code == 1, done
    assert [status == "pass" for status in done.statuses] == [True, True, False, True, True], done
    found = done.results[2]["findings"][0]
    assert found["kind"] == tool and says in found["message"] and "mine.cu" in found["message"]


ADAPTER = """
import torch
from assay_bridge import offers

@offers("tensor", "rmsnorm", dtypes="f32", framework="torch", strides="forward")
def rmsnorm(x, w, eps=1e-6):
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True)) * w
"""

REPRODUCTION = """
import numpy, torch
x, w, got, want = (
    torch.from_numpy(numpy.load(f"{name}.npy")).cuda()
    for name in ("x", "w", "y.result", "y.reference")
)
torch.testing.assert_close(x * torch.rsqrt(x.square().mean(-1, keepdim=True)) * w, got)
torch.testing.assert_close(torch.nn.functional.rms_norm(x, (33,), w, 0.25), want.float())
assert not torch.allclose(got, want.float(), rtol=1e-2)
"""


@pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="needs PyTorch")
def test_a_dumped_failure_reproduces_in_pytorch(tmp_path):
    (tmp_path / "mine.py").write_text(ADAPTER)
    row = "{op: rmsnorm, dtype: f32, batch: 5, n: 33, eps: 0.25, layout: transposed}"
    arguments = ["--target", tmp_path / "mine.py", "--python", sys.executable, "--no-shrink"]
    done = run(write_table(tmp_path, "tensor", row), *arguments, "--dump", tmp_path / "dump")
    assert done.kinds == {"wrong-value"}, done
    folder = Path(done.results[0]["notes"]["dump"])
    subprocess.run([sys.executable, "-c", REPRODUCTION], cwd=folder, check=True)
