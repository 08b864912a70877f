"""The scripts of examples/slurm never report an earlier run. Slurm's commands are stand-ins."""

import functools
import os
import subprocess

import pytest
from harness import ASSAY, ROOT

# It runs the tasks at once. REFUSE names an option whose jobs it refuses, and LOSE a task.
SBATCH = r"""#!/bin/bash
while [[ $1 == --* ]]; do
    [[ $1 != "${REFUSE:-}" ]] || { echo "sbatch: error: refused" >&2; exit 1; }
    case $1 in --array=*) range=${1#*=} ;; --parsable) held=1 ;; esac
    shift
done
code=0
for task in ${range:+$(seq "${range%-*}" "${range#*-}")}; do
    [[ $task == "${LOSE:-}" ]] ||
        SLURM_ARRAY_TASK_ID=$task SLURMD_NODENAME=n$task "$@" >&2 || code=$?
done
[[ -z ${held:-} ]] || { echo 7; exit 0; }
exit $code
"""
SCONTROL = '#!/bin/bash\n[[ $1 != show ]] || tr , "\\n" <<<"$3"\n'


@pytest.fixture
def submit(tmp_path):
    for name, script in {"sbatch": SBATCH, "scontrol": SCONTROL, "scancel": "#!/bin/sh\n"}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    def run(script, what, *arguments, **trouble):
        path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        env = {**os.environ, "PATH": path, "ASSAY": str(ASSAY), **trouble}
        command = [ROOT / "examples/slurm" / script, what, tmp_path / "my out", *arguments]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)

    return run


@pytest.mark.parametrize(("target", "code"), [("cpu", 0), ("planted:fault=prints-ok,size=3", 1)])
def test_shards(submit, sums, tmp_path, target, code):
    arguments = ["shards.sh", "2", "run", sums, "--target", target]
    for more, trouble in [
        ([], {"REFUSE": "--wait"}),
        ([], {"LOSE": "2"}),
        (["--seed", "2"], {}),
        (["--no-such-option"], {}),
    ]:
        assert submit(*arguments).returncode == code
        assert (tmp_path / "my out/report/junit.xml").exists()
        done = submit(*arguments, *more, **trouble)
        assert done.returncode == 3 and "No report" in done.stderr
        assert not list(tmp_path.glob("my out/report/*"))


def test_fleet(submit, sums, tmp_path):
    # `run` resumes and refuses as `qualify` does, in a hundredth of the time.
    quick = tmp_path / "quick"
    quick.write_text(f'#!/bin/bash\n[[ $1 != qualify ]] || set -- run "${{@:2}}"\n"{ASSAY}" "$@"\n')
    quick.chmod(0o755)
    submit = functools.partial(submit, ASSAY=str(quick))
    options = [sums, "--target", "cpu"]
    verdict = tmp_path / "my out/report/verdict.md"
    done = submit("fleet.sh", "n0,n1", *options)
    assert done.returncode == 0, done.stderr
    assert submit("fleet.sh", "n0", *options).stdout.startswith("PASS: of 1 device")
    assert submit("fleet.sh", "n0,n1", *options, LOSE="1").returncode == 3
    assert "1 passed, 0 failed and 1 could not" in verdict.read_text()
    for more, refused in [([], "--hold"), ([], "--wait"), (["--seed", "2"], "")]:
        assert submit("fleet.sh", "n0,n1", *options, *more, REFUSE=refused).returncode == 3
        assert not verdict.exists()
