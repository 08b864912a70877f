"""cuBLAS's matrix products."""

import pytest
from harness import assay, run, write_table


@pytest.mark.parametrize("target", ["cublas", "cublaslt"])
def test_only_the_known_products_are_wrong(target):
    done = run("matmul", "--target", target, "--known", "bundled", "--no-shrink")
    assert done.code == 0 and len(done.having("pass")) > 400, done


@pytest.mark.parametrize("option", ["compute=tf32", "compute=f16", "workspace=0", "algorithm=1"])
def test_an_option_comes_with_the_promises_that_it_needs(option):
    done = run("matmul", "--target", f"cublaslt:{option}", "--tier", "smoke")
    assert done.code == 0 and len(done.having("pass")) > 50, done


def test_a_hunt_finds_the_dropped_tail_where_the_library_has_it(tmp_path):
    row = "{op: gemm, dtype: f16, m: 1, n: 8, k: 11528, out_dtype: f32, data: ones}"
    if run(write_table(tmp_path, "matmul", row), "--target", "cublaslt").code == 0:
        pytest.skip("this cuBLASLt gets the known product right on this GPU")
    done = assay("hunt", "matmul.gemm", "--dtype", "f16", "--target", "cublaslt", "--shapes", 4000)
    assert done.returncode == 1 and done.stdout.count("# dropped-tail: ") >= 5, done
    found = tmp_path / "found.yaml"
    found.write_text(done.stdout)
    again = run(found, "--target", "cublaslt", "--no-shrink")
    assert set(again.statuses) == {"fail"} and again.kinds == {"dropped-tail"}, again
