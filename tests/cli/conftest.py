import os

import pytest
from harness import write_table
from mock_machine import install

# Tests share their cores, where a thread that spins for its team can triple a run's CPU time.
os.environ.setdefault("GOMP_SPINCOUNT", "500")
# ASan's default of 256 MB makes each short process fault in fresh pages for most of its life.
os.environ.setdefault("ASAN_OPTIONS", "quarantine_size_mb=16")


@pytest.fixture
def sums(tmp_path):
    """Three cases, of which planted and unruly targets are told to spoil the second."""
    return write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: [2, 3, 4]}")


@pytest.fixture(scope="module")
def having(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        yield install(tmp_path_factory.mktemp("machine"))
