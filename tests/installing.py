"""What the tests of each kind of installation share."""

import os
import shutil
import subprocess

import pytest
from harness import ROOT


def needs(*tools):
    missing = [tool for tool in tools if shutil.which(tool) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing}")


def call(*command, env=None, code=0, **options):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def make_repository(origin):
    """A git repository of the working tree as it is, committed or not."""
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    listed = call("git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard")
    for name in listed.stdout.splitlines():
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    call(*git, "init", "--initial-branch=main")
    call(*git, "add", ".")
    call(*git, "commit", "--no-gpg-sign", "--message=all")
