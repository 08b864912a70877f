"""A copy of assay whose CUDA module, NVML and GPU targets are those of tests/mocks.

They take only reduce, whose tables have one small case there, so that qualifying is quick, unless
MOCK_TARGET names one of the habits in tests/mocks/target.c.
"""

import json
import os
import shutil

from harness import ASSAY, BUILD, HOME, write_table

MOCKS = BUILD / "tests" / "mocks"
TABLES = "perf cccl-reduce hpt-axes eigen-argmax numba-complex cuda4py-curand"
COUNTERS = "ecc_corrected ecc_uncorrected remapped_rows pcie_replays nvlink_replays"
HEALTHY = {
    **dict.fromkeys(f"{COUNTERS} nvlink_bad_packets nvlink_recoveries throttle_bits".split(), 0),
    **{"pcie_width": 16, "max_pcie_width": 16, "pcie_generation": 5, "max_pcie_generation": 5},
    **{"nvlinks": 4, "nvlink_mb_per_second": 25000, "sm_mhz": 1000, "memory_mhz": 2000},
}


def gpu(name, before=None, after=None, **members):
    """A healthy GPU, whose UUID is GPU-name, but for what is given.

    `before` changes NVML's readings for the whole run, and `after` at its end. None is a reading
    that cannot be had; `status` is the result of every reading, and `handle_status` of finding it.

        hidden                CUDA does not see it
        exclusive             a file that each process locks
        memory                in bytes, if not 64 MiB
        mig                   the name of its one instance
        cuda_driver, clock    such as 13000, and the share of its rated speed
        error                 CUDA's name of what goes wrong when a target is called
        xids                  that the driver reports
        host_rate, peer_rate  of copies, in bytes a second
        corrupts              a bit of each timed copy to the host
        faulty_sm             gets a bit of an f32 product wrong
        sms_reached           of its 6
        captures              a letter for each of a process's, the last for all the rest: it finds
                              all joined (j) or some unjoined (u), fails (x) or dies (d)
        pins                  timed work leaves lines in the cache, which halve the next time
        drifts                outputs change once its SMs have been questioned
    """
    first = {**HEALTHY, **(before or {})}
    return {"name": name, "before": first, "after": {**first, **(after or {})}, **members}


def write_short_tables(home):
    for family in (HOME / "tables").glob("*/"):
        if family.is_dir():
            (home / "tables" / family.name).mkdir(parents=True)
        if family.is_dir() and family.name != "reduce":
            tables = (path for path in family.glob("*.yaml") if "\ncases:" in path.read_text())
            shortest = min(tables, key=lambda path: ("perf" in path.name, path.stat().st_size))
            for path in [shortest, *family.glob("*-operations.yaml")]:
                shutil.copy(path, home / "tables" / family.name)
    for name in TABLES.split():
        row = "{op: sum, dtype: f32, size: 4099, data: uniform, tier: smoke}"
        write_table(home / "tables/reduce", "reduce", row, name=f"{name}.yaml")


def install(folder, real_tables=False):
    """Gives a function from GPUs to the options with which harness runs assay on them."""
    home = folder / "lib/assay"
    (home / "targets").mkdir(parents=True)
    if not real_tables:
        write_short_tables(home)
    shutil.copy(ASSAY, folder / "assay")
    (folder / "libnvidia-ml.so.1").symlink_to(MOCKS / "nvml.so")
    (folder / "cpu.so").symlink_to(HOME / "targets/cpu.so")
    (home / "device-cuda.so").symlink_to(MOCKS / "device.so")
    for name in ("native", "planted-gpu"):
        (home / f"targets/{name}.so").symlink_to(MOCKS / "target.so")
    for path in [*HOME.iterdir(), HOME / "targets/cpu.so"]:
        if not (home / path.relative_to(HOME)).exists():
            (home / path.relative_to(HOME)).symlink_to(path)

    def having(*gpus, **variables):
        libraries = os.pathsep.join([str(folder), os.environ.get("LD_LIBRARY_PATH", "")])
        env = {"MOCK_MACHINE": json.dumps(gpus)}
        env |= {"LD_LIBRARY_PATH": libraries, "OMP_NUM_THREADS": "1", **variables}
        return {"program": folder / "assay", "env": env}

    return having
