"""The scripts of examples/slurm, on a one-node Slurm of its own. `make test-slurm` runs this."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from harness import ASSAY, ROOT, read_record, run, write_table

CONFIGURATION = """\
ClusterName=assay
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=node1 Default=YES State=UP
"""


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        first.bind(("127.0.0.1", 0))
        second.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


@contextmanager
def daemon(name, *arguments, env):
    process = subprocess.Popen([shutil.which(name, path="/usr/sbin:/usr/bin"), *arguments], env=env)
    try:
        yield
    finally:
        process.terminate()
        process.wait(60)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture(scope="module")
def cluster():
    """The environment in which Slurm's commands reach it."""
    host = socket.gethostname()
    # The daemons listen on the address of the host's name.
    if not socket.gethostbyname(host).startswith("127."):
        pytest.skip(f"{host} is not a loopback address")
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        (home / "spool").mkdir()
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(128))
        facts = {"home": home, "user": getpass.getuser(), "host": host.split(".")[0]}
        (home / "slurm.conf").write_text(CONFIGURATION.format(ports=free_ports(), **facts))
        env = {**os.environ, "SLURM_CONF": str(home / "slurm.conf"), "ASSAY": str(ASSAY)}
        files = [f"--{name}-file={home}/munge.{name}" for name in ("key", "pid", "seed")]
        stack.enter_context(
            daemon("munged", "-F", f"--socket={home}/munge.socket", *files, env=env)
        )
        wait_until((home / "munge.socket").exists)
        stack.enter_context(daemon("slurmctld", "-D", env=env))
        stack.enter_context(daemon("slurmd", "-D", "-N", "node1", env=env))
        sinfo = ["sinfo", "--noheader", "--format=%t"]
        wait_until(lambda: subprocess.run(sinfo, env=env, capture_output=True).stdout == b"idle\n")
        yield env


def script(name, *arguments, env):
    command = [ROOT / "examples/slurm" / name, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)


def test_shards(cluster, tmp_path):
    table = write_table(tmp_path, "reduce", "{op: [sum, max], dtype: i32, values: [-3, -1]}")
    arguments = [table, "--target", "planted:fault=max-from-zero"]
    done = script("shards.sh", 2, tmp_path, "run", *arguments, env=cluster)
    assert done.returncode == 1, done.stderr
    merged = read_record(tmp_path / "report")[1:-1]
    assert sorted((result["id"], result["status"]) for result in merged) == sorted(
        (result["id"], result["status"]) for result in run(*arguments).results
    )


def test_fleet(cluster, tmp_path):
    arguments = ["--level", "quick", "--target", "cpu", "--filter", "*/reduce/sum/f32/size=*"]
    done = script("fleet.sh", "node1", tmp_path, *arguments, env=cluster)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "nodes/node1/results.jsonl").exists()
    assert (tmp_path / "report/verdict.md").read_text().startswith("# PASS")
