"""Machines as operators set them up, and broken ones, on the mocks."""

import fcntl
import re

import pytest
from harness import SANITIZED, assay, read_record, run
from mock_machine import gpu

NATIVE = ["--target", "native", "--filter", "*/reduce/*"]
QUICK = ["qualify", "--level", "quick", "--device", "all", *NATIVE]
LOST, NEEDS_RESET, NO_PERMISSION = 15, 16, 4


def rows_of(folder):
    """The lines of verdict.md's table, by the name of their GPU."""
    lines = (folder / "verdict.md").read_text().replace("\\", "").splitlines()
    return {re.search(r"GPU-([\w-]+)|$", line)[1]: line for line in lines if line.startswith("|")}


def test_unusual_but_sound_machines_pass(having, tmp_path):
    """The locked GPU's link has gone idle by the time that NVML is asked."""
    gpus = [
        gpu("exclusive", exclusive=str(tmp_path / "lock"), cuda_driver=13000),
        gpu("locked", before={"throttle_bits": 2, "pcie_generation": 1}, clock=0.5, xids=[69, 137]),
        gpu("parent", after={"ecc_corrected": 3, "pcie_replays": 2}, mig="part", xids=[31, 43]),
        gpu("of-another-job", before={"handle_status": NO_PERMISSION}, hidden=True),
    ]
    done = assay(*QUICK, "--target", "b=native", "--out", tmp_path, **having(*gpus))
    assert done.returncode == 0 and "of 3 devices, 3 passed" in done.stdout, done.stderr
    header, *results, _ = read_record(tmp_path)
    assert header["planned"] == len(results)
    assert {result["variant"] for result in results} == {"machine", "timed"}
    assert "CUDA 13.0 cannot compile the PTX of CUDA 13.1" in "".join(header["notices"])
    assert re.search(
        r"ECC errors 0 to 3.*Xid 31.*its parent, GPU-parent", rows_of(tmp_path)["part"]
    )
    by_id = {(result["id"], result.get("device", 0)): result for result in results}
    assert by_id["native/units", 0]["notes"]["sms_reached"] == "0-5"
    assert by_id["native/host-copies", 1]["metrics"]["outward_rate"] == pytest.approx(5e10)
    assert by_id["native/peer-copies", 2]["notes"]["peer"] == "GPU 0, directly"
    clocks = {r.get("device", 0): r.get("notes", {}).get("clock") for r in results if "timing" in r}
    assert clocks == {0: None, 1: "held at 50% of its peak", 2: None}


BROKEN = [
    (gpu("sound"), "PASS", "like its"),
    (gpu("ecc", after={"ecc_uncorrected": 2}), "FAIL", "uncorrected ECC errors during the run: 2"),
    (gpu("xid", xids=[13, 74]), "FAIL", "the driver reported Xid 74"),
    (gpu("pending", before={"remap_pending": 1}), "FAIL", "waits for a reset, to be remapped"),
    (gpu("remap", after={"remap_failed": 1}), "FAIL", "could not be remapped"),
    (gpu("falls", after={"status": LOST}), "FAIL", "no longer be read: NVML reports it lost"),
    (gpu("mute", after={"ecc_uncorrected": None}), "UNDECIDED", "errors can no longer be read"),
    (gpu("noisy", after={"pcie_replays": 5000}), "FAIL", "PCIe replays during the run: 5000"),
    (gpu("flaps", after={"nvlink_recoveries": 1}), "FAIL", "NVLink recoveries during the run: 1"),
    (gpu("unlinked", before={"nvlinks": 3}), "FAIL", "active NVLinks 3, against 4"),
    (gpu("slow", host_rate=2e10), "FAIL", "GB/s from the host 20, against 50"),
    (gpu("narrow", before={"pcie_width": 8}, host_rate=3e10), "FAIL", "PCIe width 8, against 16"),
    (gpu("corrupts", corrupts=True), "FAIL", "first failure native/host-copies"),
    (gpu("sm", faulty_sm=4), "FAIL", "first failure native/units"),
    (gpu("dies", error="cudaErrorECCUncorrectable"), "FAIL", "first failure native/reduce"),
    (gpu("reset", before={"status": NEEDS_RESET}), "FAIL", "NVML says that it needs a reset"),
    (gpu("unreached", sms_reached=5), "UNDECIDED", "only 5 of the 6 SMs"),
    (gpu("unseen", hidden=True), "FAIL", "NVML lists it, and CUDA does not see it"),
]


def test_each_broken_gpu_is_named_with_its_fault(having, tmp_path):
    done = assay(*QUICK, "--out", tmp_path, **having(*(row[0] for row in BROKEN)))
    assert done.returncode == 1 and f"of {len(BROKEN)} devices" in done.stdout, done.stderr
    rows = rows_of(tmp_path)
    for described, verdict, words in BROKEN:
        row = rows[described["name"]]
        assert words in row and verdict in row, row
    _, *results, _ = read_record(tmp_path)
    found = {each["kind"]: each for result in results for each in result.get("findings", [])}
    assert found.keys() == {"slow-link", "corrupt-copy", "faulty-f32", "hardware-fault"}
    assert "generation 5 x8, where NVML says that generation 5 x16" in found["slow-link"]["message"]
    assert "bit 10 of the 64-bit word at byte 4096" in found["corrupt-copy"]["message"]
    unit = found["faulty-f32"]
    assert re.match(r"GPU 13 \(GPU-sm\), SM 4, f32 unit: in lane 7, fma.* bit 22;", unit["message"])
    assert int(unit["got"], 16) ^ int(unit["want"], 16) == 1 << 22
    assert len(unit["input"].split()) == 3


@pytest.mark.skipif(SANITIZED, reason="slow, and the broken GPUs above take the same paths")
def test_the_only_peer_of_a_faulty_gpu_passes(having, tmp_path):
    assay(*QUICK, "--out", tmp_path, **having(gpu("a", faulty_sm=1), gpu("b")))
    rows = rows_of(tmp_path)
    assert "FAIL" in rows["a"] and "PASS" in rows["b"], rows


def test_a_gpu_that_cuda_sees_fails_if_it_needs_a_reset(having, sums, tmp_path):
    machine = having(gpu("a", before={"status": NEEDS_RESET}), CUDA_VISIBLE_DEVICES="0")
    done = assay("qualify", "--level", "quick", *NATIVE, "--out", tmp_path / "q", **machine)
    assert done.returncode == 1 and "health: NVML says that it needs a reset" in done.stdout
    done = run(sums, "--target", "native", "--device", "all", **machine)
    assert done.code == 3 and "needs a reset" in done.stderr, done


@pytest.mark.skipif(SANITIZED, reason="qualifying two targets on two GPUs twice is slow")
def test_worse_links_fail_against_an_old_run(having, tmp_path):
    both = [
        "qualify",
        "--level",
        "quick",
        "--device",
        "all",
        "--target",
        "native",
        "--target",
        "b=native",
    ]
    done = assay(*both, "--out", tmp_path / "a", **having(gpu("a"), gpu("b")))
    assert done.returncode == 0 and not (tmp_path / "a/stages").exists(), done.stderr
    header, *results, _ = read_record(tmp_path / "a")
    compiled = {result["id"].split("/")[0] for result in results if result["variant"] == "ptx"}
    assert compiled == {"native", "b"} and header["planned"] == len(results)
    worn = gpu("a", before={"nvlink_mb_per_second": 12500, "remapped_rows": 2}, peer_rate=1e10)
    mute = gpu("b", before={"ecc_uncorrected": None})
    lost = gpu("c", before={"handle_status": LOST}, hidden=True)
    options = ["--out", tmp_path / "b", "--against", tmp_path / "a"]
    done = assay(*both, *options, **having(worn, mute, lost))
    assert done.returncode == 1 and "2 failed" in done.stdout, done.stdout
    assert re.search(r"FAIL.*NVML's GPU 2.*NVML reports it lost", done.stdout)
    row = rows_of(tmp_path / "b")["a"]
    assert "NVLink MB/s 12500, against 25000; GB/s to the next GPU 10, against 50" in row
    assert "remapped rows 0 to 2" in row
    assert "uncorrected ECC errors can no longer be read" in rows_of(tmp_path / "b")["b"]


def test_a_soak_questions_the_sms_and_names_a_changed_element(having, tmp_path):
    """The GPU is exclusive too, so the workers of the first two stages must take turns."""
    machine = having(gpu("a", drifts=True, exclusive=str(tmp_path / "lock")))
    arguments = ["qualify", "--level", "long", "--soak", 0.1, *NATIVE]
    done = assay(*arguments, "--out", tmp_path, **machine)
    assert done.returncode == 1, done.stderr
    header, *results, _ = read_record(tmp_path)
    changed, *_, units, memory = (result for result in results if result["variant"] == "soak")
    assert header["planned"] == len(results)
    assert [result["status"] for result in results if result["variant"] == "ptx"] == ["pass"]
    assert units["metrics"]["sms"] == 6 and memory["status"] == "pass"
    assert re.search(
        r"pass 2 .*: element 0 of output 0 went from", changed["findings"][0]["message"]
    )


@pytest.mark.parametrize(
    ("second", "visible", "words"),
    [
        (
            {"before": {"handle_status": LOST}},
            None,
            "NVML's GPU 1 is missing: NVML reports it lost",
        ),
        ({"before": {"handle_status": LOST}}, "0,1", "NVML reports it lost"),
        ({"before": {"handle_status": LOST}}, "0", None),
        ({}, "0,1", "CUDA_VISIBLE_DEVICES names 2, and CUDA sees 1"),
        ({}, "0,7", None),
    ],
)
def test_all_means_all_that_were_given(having, sums, second, visible, words):
    variables = {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible}
    machine = having(gpu("a"), gpu("b", hidden=True, **second), **variables)
    done = run(sums, "--target", "native", "--device", "all", **machine)
    assert done.code == (3 if words else 0) and (words or "") in done.stderr, done


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        ("cudaErrorECCUncorrectable", 3, "hardware failed, which says nothing about the target"),
        ("cudaErrorLaunchTimeout", 3, "the display's watchdog ended a kernel"),
        ("cudaErrorIllegalAddress", 1, "device-fault"),
    ],
)
def test_the_machines_faults_are_not_the_librarys(having, error, code, words):
    done = run(*NATIVE, "--no-shrink", **having(gpu("a", error=error)))
    assert done.code == code and words in done.stdout, done


def test_an_exclusive_gpu_is_shared_with_a_spare_but_not_with_a_stranger(having, sums, tmp_path):
    machine = having(gpu("a", exclusive=str(tmp_path / "lock")), MOCK_DRIFT="")
    done = run(sums, "--target", "native", **machine)
    assert done.statuses == ["fail"] * 3, done
    assert all("failed too" in result["replay_note"] for result in done.results)
    with open(tmp_path / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        done = run(sums, "--target", "native", **machine)
    assert done.code == 3 and "another process may be using it" in done.stderr


@pytest.mark.parametrize("reason", [0x40, 0x200], ids=["heat", "board-limit"])
def test_a_throttled_gpu_is_not_taken_for_a_locked_one(having, reason):
    machine = having(gpu("a", before={"throttle_bits": reason}, clock=0.5))
    done = run("perf", "--target", "native", command="bench", **machine)
    assert done.code == 3 and "throttled clock" in done.stderr, done


@pytest.mark.parametrize("cache, seconds", [("cold", 1e-3), ("warm", 0.5e-3)])
def test_a_cold_cache_keeps_no_line_that_a_kernel_has_pinned(having, cache, seconds):
    options = ["--target", "native", "--cache", cache, "--repeats", "1", "--warm-up", "0.001"]
    done = run("perf", *options, command="bench", **having(gpu("a", pins=True)))
    assert done.code == 0, done
    assert set(done.results[0]["timing"]["rounds"][0]["samples"]) == {seconds}


def test_the_self_test_locates_bits_and_needs_every_sm(having):
    done = assay("selftest", "--part", "gpu", "hardware", **having(gpu("a")))
    assert done.returncode == 0 and "PASS 7 of 7" in done.stdout, done.stdout
    assert sum(map(int, re.findall(r"of (\d+) bits located", done.stdout))) == 21
    done = assay("selftest", "--part", "gpu", "sm-f32", **having(gpu("a", sms_reached=5)))
    assert done.returncode == 3 and "only 5 of the 6 SMs were reached: 0-4" in done.stdout
