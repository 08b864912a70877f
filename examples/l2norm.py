import triton
import triton.language as tl
from assay_bridge import offers


@triton.jit
def kernel(x, y, n, block: tl.constexpr):
    row, i = tl.program_id(0).to(tl.int64) * n, tl.arange(0, block)
    v = tl.load(x + row + i, i < n, 0).to(tl.float32)
    tl.store(y + row + i, v * tl.rsqrt(tl.sum(v * v) + 1e-6), i < n)


@offers("tensor", "l2norm", dtypes="bf16 f32", framework="torch")
def l2norm(x, out):
    kernel[(x[..., 0].numel(),)](x, out[0], x.shape[-1], triton.next_power_of_2(x.shape[-1]))
