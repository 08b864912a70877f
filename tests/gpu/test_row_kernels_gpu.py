"""native's softmax, norms and scan, on every way in which it cuts a call into tiles."""

import shutil
from pathlib import Path

import pytest
from harness import run, write_table

OPERATIONS = "[softmax, log_softmax, logsumexp, mean, var, layernorm, rmsnorm, cumsum]"
# A label says what most of the operations do with its cases.
PATHS = {
    "a thread for several rows": "batch: 70001, n: [8, 9, 24]",
    "small tiles with fewer rows for a thread": "batch: 1400001, n: [9, 24]",
    "small tiles with more threads for a row": "batch: 150001, n: [56, 100, 127]",
    "a ragged row in a tile and in registers": "batch: 3001, n: [33, 63]",
    "the same in more lanes": "batch: 1301, n: [64, 65, 137, 193, 257, 513, 1023], offset: 1",
    "the largest such tile, beside its weights": "batch: 21121, n: 512, offset: 1, layout: pitched",
    "short parts of a scan": "batch: 150001, n: [21, 41, 81]",
    "part of a warp for a row of a tile": "batch: 301, n: [65, 100, 127, 520]",
    "several warps for a row of a tile": "batch: 200, n: [1041, 2304, 40001]",
    "no tile, in the lanes of a warp": "batch: 2113, n: [16, 32, 64, 192, 256, 1024]",
    "no tile, in a block": "batch: 133, n: [2048, 4088, 12296, 32768, 65536]",
    "no tile, prefetched": "batch: 2401, n: [4096, 4099]",
    "no tile for ragged rows of the norms": "batch: 67, n: [1025, 1551, 2055, 2101, 3001, 8193]",
    "no tile, at a pitch": "batch: 133, n: [128, 4096, 4100], layout: pitched",
    "a cluster for a row": "batch: 3, n: [50257, 131072]",
    "blocks that wait for one another": "batch: 24, n: [500001, 524288]",
    "a block for one segment of many rows": "batch: 281, n: [50257, 65544]",
    "the same, with idle warps": "batch: 331, n: [33001, 42179]",
    "the same, with misaligned weights": "batch: 281, n: [40960, 51202], offset: 1",
    "the same, pitched": "batch: 131, n: 100003, layout: pitched",
    "the grid for a row": "batch: 2, n: [600001, 1048576]",
    "pitched": "batch: 5, n: [24, 4099, 70001], layout: pitched",
    "misaligned": "batch: 5, n: [33, 4096, 70001], offset: 1",
}


@pytest.mark.parametrize("keys", PATHS.values(), ids=PATHS.keys())
def test_each_path_passes(tmp_path, keys):
    table = write_table(tmp_path, "tensor", f"{{op: {OPERATIONS}, dtype: [bf16, f32], {keys}}}")
    done = run(table, "--target=native")
    assert set(done.statuses) == {"pass"}, done


def test_a_scan_of_thousands_of_tiles_repeats_its_bits(tmp_path):
    table = write_table(tmp_path, "tensor", "{op: cumsum, dtype: f32, n: 2^24+5}")
    first, second = (run(table, "--target=native").results[0] for _ in range(2))
    assert first["status"] == "pass" and first["digest"] == second["digest"]


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="needs the toolkit")
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_the_sanitizer_finds_nothing_on_any_path(tool):
    table = Path(__file__).with_name("kernel-paths.yaml")
    done = run(table, "--target=native", "--sanitize", tool)
    assert set(done.statuses) == {"pass"}, done
