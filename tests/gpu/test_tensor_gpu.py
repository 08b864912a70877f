"""The tensor family's engine on a GPU, through CUB's scans."""

from harness import run, write_table


def test_the_default_sweep_passes_in_place_and_at_large_sizes(tmp_path):
    done = run(write_table(tmp_path, "tensor", "{op: cumsum, dtype: f32}"), "--target=cub")
    assert done.code == 0, done
    passed = " ".join(result["id"] for result in done.having("pass"))
    for part in ("in_place", "offset=1", "n=1048579", "batch=2097155", "n=128256", "data=nan"):
        assert part in passed


def test_sixteen_bit_sums_are_named_without_their_promise(tmp_path):
    table = write_table(tmp_path, "tensor", "{op: cumsum, dtype: bf16, batch: 64, n: 33}")
    assert run(table, "--target=cub").statuses == ["pass"]
    done = run(table, "--target=cub", "--promise=working=f32", "--no-shrink")
    assert done.kinds == {"narrow-arithmetic"}, done
    assert "working=bf16" in done.results[0]["findings"][0]["message"]


def test_a_tensor_past_31_bits_is_sampled_and_says_so(tmp_path):
    table = write_table(tmp_path, "tensor", "{op: cumsum, dtype: bf16, batch: 2^26+1, n: 32}")
    done = run(table, "--target=cub")
    assert done.statuses == ["pass"] and "sampled" in done.results[0]["notes"], done
