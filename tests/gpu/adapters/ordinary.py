"""Triton kernels as an author would write them. The option slip=yes puts one mistake in each."""

import triton
import triton.language as tl
from assay_bridge import Unsupported, offers

FRAMEWORK = "torch"
DTYPES = "bf16 f32"
BLOCK = tl.constexpr(1024)
OPTIONS = {}


def open_device(index, slip="no"):
    OPTIONS["slip"] = slip == "yes"


def row_grid(x):
    return (x.numel() // x.shape[-1],)


@triton.jit
def online_softmax(x, y, n, slip: tl.constexpr):
    row, lanes = tl.program_id(0).to(tl.int64) * n, tl.arange(0, BLOCK)
    top, total = -float("inf"), 0.0
    for start in range(0, n, BLOCK):
        v = tl.load(x + row + start + lanes, start + lanes < n, -float("inf")).to(tl.float32)
        higher = tl.maximum(top, tl.max(v))
        # Until a finite element has come, there is no maximum to subtract.
        shift = higher if slip else tl.where(higher == -float("inf"), 0.0, higher)
        total = total * tl.exp(top - shift) + tl.sum(tl.exp(v - shift))
        top = higher
    for start in range(0, n, BLOCK):
        v = tl.load(x + row + start + lanes, start + lanes < n).to(tl.float32)
        tl.store(y + row + start + lanes, tl.exp(v - top) * (1 / total), start + lanes < n)


@offers("tensor", "softmax", dtypes=DTYPES, attributes="in_place out_dtype")
def softmax(x, out):
    online_softmax[row_grid(x)](x, out[0], x.shape[-1], **OPTIONS)


@triton.jit
def two_pass_layernorm(x, w, b, y, n, eps, slip: tl.constexpr):
    row, lanes = tl.program_id(0).to(tl.int64) * n, tl.arange(0, BLOCK)
    sums, squares = tl.zeros([BLOCK], tl.float32), tl.zeros([BLOCK], tl.float32)
    for start in range(0, n, BLOCK):
        sums += tl.load(x + row + start + lanes, start + lanes < n, 0).to(tl.float32)
    mean = tl.sum(sums) / n
    for start in range(0, n, BLOCK):
        v = tl.load(x + row + start + lanes, start + lanes < n, 0).to(tl.float32)
        squares += v * v if slip else tl.where(start + lanes < n, (v - mean) * (v - mean), 0)
    variance = tl.sum(squares) / n
    scale = 1 / tl.sqrt((tl.maximum(variance - mean * mean, 0) if slip else variance) + eps)
    for start in range(0, n, BLOCK):
        i = start + lanes
        v = tl.load(x + row + i, i < n).to(tl.float32)
        result = (v - mean) * scale * tl.load(w + i, i < n) + tl.load(b + i, i < n)
        tl.store(y + row + i, result, i < n)


@offers("tensor", "layernorm", dtypes=DTYPES)
def layernorm(x, w, b, out, eps=1e-5):
    two_pass_layernorm[row_grid(x)](x, w, b, out[0], x.shape[-1], eps, **OPTIONS)


@triton.jit
def load_gated(x, gate, at, mask):
    g = tl.load(gate + at, mask, 0).to(tl.float32)
    return tl.load(x + at, mask, 0).to(tl.float32) * (g * tl.sigmoid(g))


@triton.jit
def fused_gated_norm(x, gate, w, y, n, eps, slip: tl.constexpr):
    row, lanes = tl.program_id(0).to(tl.int64) * n, tl.arange(0, BLOCK)
    squares = tl.zeros([BLOCK], tl.float32)
    for start in range(0, n, BLOCK):
        h = load_gated(x, gate, row + start + lanes, start + lanes < n)
        squares += h * h
    total = tl.sum(squares)
    scale = tl.rsqrt((total + eps) / n if slip else total / n + eps)
    for start in range(0, n, BLOCK):
        i = start + lanes
        h = load_gated(x, gate, row + i, i < n)
        tl.store(y + row + i, h * scale * tl.load(w + i, i < n), i < n)


@offers("tensor", "gated_norm", dtypes=DTYPES)
def gated_norm(x, gate, w, out, eps=1e-6):
    fused_gated_norm[row_grid(x)](x, gate, w, out[0], x.shape[-1], eps, **OPTIONS)


@triton.jit(do_not_specialize=["s", "t", "d", "group", "causal"])
def one_query(q, k, v, o, s, t, d, group, causal, slip: tl.constexpr):
    query = tl.program_id(0).to(tl.int64)
    lanes, tile = tl.arange(0, 256), tl.arange(0, 16)
    scale = tl.rsqrt(d.to(tl.float32)) * 1.4426950408889634
    mine = tl.load(q + query * d + lanes, lanes < d, 0).to(tl.float32) * scale
    seen = tl.where(causal != 0, tl.minimum(query % s + 1, t), t)
    top, total, mixed = -float("inf"), 0.0, tl.zeros([256], tl.float32)
    for start in range(0, seen, 16):
        keys = start + tile
        at = (query // s // group * t + keys[:, None]) * d + lanes[None, :]
        mask = (keys[:, None] < seen) & (lanes[None, :] < d)
        scores = tl.sum(tl.load(k + at, mask, 0).to(tl.float32) * mine[None, :], 1)
        scores = tl.where(keys < seen, scores, -50.0 if slip else -float("inf"))
        higher = tl.maximum(top, tl.max(scores))
        weights, shrink = tl.exp2(scores - higher), tl.exp2(top - higher)
        total = total * shrink + tl.sum(weights)
        mixed = mixed * shrink + tl.sum(weights[:, None] * tl.load(v + at, mask, 0), 0)
        top = higher
    tl.store(o + query * d + lanes, mixed / total, lanes < d)


def small_heads(call):
    if call.inputs[0].shape[-1] > 256:
        raise Unsupported("holds a head in 256 lanes")
    return ""


@offers("tensor", "attention", dtypes=DTYPES, promises=small_heads)
def attention(q, k, v, out, causal=False):
    (heads, s, d), (groups, t, _) = q.shape[-3:], k.shape[-3:]
    one_query[row_grid(q)](q, k, v, out[0], s, t, d, heads // groups, int(causal), **OPTIONS)
