from harness import assay


def test_every_fault_on_the_gpu_is_caught():
    done = assay("selftest", "--part", "gpu", "--no-upstream")
    assert done.returncode == 0, done.stdout


def test_the_full_tier_catches_narrow_indices():
    done = assay("selftest", "index width", "--tier", "full", "--no-upstream")
    assert "PASS 3 of 3" in done.stdout, done.stdout
