"""Does with a failure what its reader would do, in another folder."""

import json
import re
import subprocess

from harness import read_record, run, write_table


def replay(failure, folder):
    """The results of its replay command, whose last is the failure's own case."""
    folder.mkdir()
    done = subprocess.run(
        f"{failure['replay']} --no-shrink --out .", shell=True, cwd=folder, capture_output=True
    )
    assert done.returncode == 1, (json.dumps(failure), done.stderr)
    results = read_record(folder)[1:-1]
    assert results[-1]["id"] == failure["id"] and "findings" in results[-1], failure
    return results


def caught_faults(printed):
    """The target, fault, class and case of each row of `assay selftest --no-upstream`."""
    return re.findall(r"^ *(planted\S*) +(\S+) +(.+?) +caught .* (\S+/\S+)$", printed, re.MULTILINE)


def check_report(folder, target, fault, fault_class, case):
    """The replay and the shrunk row of a planted fault fail too. Gives the first failure."""
    family = case.split("/")[0]
    options = ["--target", f"{target}:fault={fault}"]
    options += ["--timeout", 1] if fault_class == "process" else []
    (failure,) = run(family, *options, "--filter", f"{target}/{case}").results
    assert failure["replay_note"].startswith("tried in"), failure
    replay(failure, folder / fault)
    if "shrunk" in failure:
        table = write_table(folder / fault, family, failure["shrunk"])
        assert run(table, *options, "--no-shrink", cwd="/").code == 1, failure
    return failure
