"""Spares later workers the seconds that a framework takes to import.

After such an import, the first worker forks a snapshot of itself, which waits. Each later worker
is a copy of the last snapshot, and carries on with the adapter from that import. So it runs the
same steps in the same order as a new interpreter would, and opens the GPU for itself.

runner/supervisor/process.c is the other end of the socket.
"""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import gc
import importlib
import os
import signal
import socket
import stat
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from typing import Any

CHANNEL, REQUESTS = 3, 4
SLOW_PACKAGES = ("torch", "triton", "jax", "cupy", "numba")
PR_SET_PDEATHSIG = 1


@contextlib.contextmanager
def taking_snapshots() -> Iterator[None]:
    # A debugger or a sanitizer watches the process that it started, and no copy.
    if os.environ.pop("ASSAY_NO_SNAPSHOTS", None):
        yield
        return
    # Every import of a module that is not loaded yet passes through this function.
    machinery: Any = importlib._bootstrap
    load = machinery._find_and_load
    snapshots = _Snapshots()
    nested = False

    def load_and_snapshot(name: str, *others: object) -> object:
        nonlocal nested
        slow = name.partition(".")[0] in SLOW_PACKAGES and name not in sys.modules
        if nested or not slow or threading.active_count() > 1:
            return load(name, *others)
        nested = True
        try:
            module = load(name, *others)
            snapshots.take()
        finally:
            nested = False
        return module

    machinery._find_and_load = load_and_snapshot
    try:
        yield
    finally:
        machinery._find_and_load = load
        snapshots.requests.close()


class _Snapshots:
    def __init__(self) -> None:
        self.requests = socket.socket(fileno=REQUESTS)
        self.requests.set_inheritable(False)
        self._inherited = _open_files()
        self._latest = 0

    def take(self) -> None:
        """Returns once in this process, and once more in each worker made from the snapshot."""
        # Copies would share an open file, and CUDA's driver is one from its first use.
        if self.requests.fileno() < 0 or _open_files() - self._inherited:
            return
        _hash_triton()
        sys.stdout.flush()
        sys.stderr.flush()
        # Collections would copy every page that they visit.
        gc.freeze()
        taken = _fork()
        if taken == 0:
            self._serve()
            return
        # The supervisor ends a worker with its whole group.
        os.setpgid(taken, taken)
        self._latest, spare = (taken, self._latest) if _is_only_thread() else (self._latest, taken)
        if spare:
            os.kill(spare, signal.SIGKILL)
            os.waitpid(spare, 0)

    def _serve(self) -> None:
        """Returns only in a new worker."""
        try:
            nothing = os.open(os.devnull, os.O_WRONLY)
            _connect(nothing, nothing)
            while True:
                supervisor, descriptors, _, _ = socket.recv_fds(self.requests, 32, 2)
                if not supervisor:
                    break
                between = _fork()
                if between == 0:
                    self._become_worker(int(supervisor))
                    _connect(*descriptors)
                    return
                for descriptor in descriptors:
                    os.close(descriptor)
                os.waitpid(between, 0)
        except BaseException:
            os._exit(1)
        os._exit(0)

    def _become_worker(self, supervisor: int) -> None:
        """As an orphan it is adopted by the supervisor, which can then learn how it ends."""
        between = os.getpid()
        if _fork() != 0:
            os._exit(0)
        while os.getppid() == between:
            time.sleep(0.0005)
        os.setpgid(0, 0)
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        adopted = os.getppid() == supervisor
        self.requests.send(b"%d" % (os.getpid() if adopted else 0))
        if not adopted:
            os._exit(0)
        self.requests.close()


def _fork() -> int:
    with warnings.catch_warnings():
        # Python warns of other threads, which `take` looks for afterwards.
        warnings.simplefilter("ignore")
        return os.fork()


def _connect(channel: int, printed: int) -> None:
    """Takes over both descriptors."""
    os.dup2(channel, CHANNEL, inheritable=False)
    os.dup2(printed, 1)
    os.dup2(printed, 2)
    for descriptor in {channel, printed}:
        os.close(descriptor)


def _open_files() -> set[int]:
    """Apart from devices that are only read, such as /dev/urandom."""
    found = set()
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        # The listing's own descriptor is closed by now.
        with contextlib.suppress(OSError):
            read_only = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
            if not (read_only and stat.S_ISCHR(os.fstat(descriptor).st_mode)):
                found.add(descriptor)
    return found


def _is_only_thread() -> bool:
    """A copy would lack any other. OpenBLAS ends its own at a fork, and they are soon gone."""
    for _ in range(20):
        if len(os.listdir("/proc/self/task")) == 1:
            return True
        time.sleep(0.001)
    return False


def _hash_triton() -> None:
    """Triton hashes its own hundreds of megabytes at its first launch in each process."""
    for name in ("triton.runtime.cache", "triton.compiler.compiler"):
        getattr(sys.modules.get(name), "triton_key", lambda: None)()
