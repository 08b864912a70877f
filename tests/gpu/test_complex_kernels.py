"""The complex functions of `native`."""

from complex_kernels import method_rows, region_rows
from harness import run, write_table


def digests(done, target):
    found = (result for result in done.results if result["id"].startswith(f"{target}/"))
    return {result["id"].removeprefix(target): result["digest"] for result in found}


def test_error_bounds_hold_where_the_method_changes(tmp_path):
    done = run(write_table(tmp_path, "cmath", *method_rows()), "--target", "native")
    assert done.code == 0 and set(done.statuses) == {"pass"}, done


def test_the_gpu_gives_the_same_bits_as_the_cpu(tmp_path):
    table = write_table(tmp_path, "cmath", *region_rows("special, mixed", 4096))
    done = run(table, "--target", "native", "--target", "cpu")
    assert done.code == 0, done
    assert digests(done, "native") == digests(done, "cpu") != {}
