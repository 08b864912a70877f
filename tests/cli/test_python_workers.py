"""Workers that are copies of a snapshot, and the warnings that workers print."""

import json
import re
import sys
import textwrap

import pytest
from harness import SANITIZED, assay, write_table

pytestmark = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")

ADAPTER = """
from assay_bridge import offers
import os, time, warnings
{before}
import triton
print("adapter", triton.SETTING, file=open("log", "a"))

@offers("reduce", "sum", framework="numpy")
def total(x):
    {body}
    return x.sum()
"""
CRASHES = "{2: os.abort, 3: lambda: os._exit(7), 4: lambda: time.sleep(60)}.get(x.size, int)()"


def run(folder, command="run", *options, before="", body="pass", size="[1, 2, 3, 4, 5]"):
    """A module of our own stands for a slow package."""
    (folder / "triton.py").write_text(
        textwrap.dedent("""
        import os
        SETTING = os.environ.get("SETTING")
        print("package", file=open("log", "a"))
        """)
    )
    (folder / "mine.py").write_text(ADAPTER.format(before=before, body=body))
    table = write_table(folder, "reduce", f"{{op: sum, dtype: f32, size: {size}}}")
    arguments = "--target=mine.py", "--python", sys.executable, "--out=out", "--overwrite"
    done = assay(command, table, *arguments, *options, cwd=folder)
    lines = list(map(json.loads, (folder / "out/results.jsonl").read_text().splitlines()))
    return done.stdout, lines[1:], (folder / "log").read_text().splitlines()


def test_a_copy_carries_on_from_the_import_and_ends_like_any_worker(tmp_path):
    options = {"before": "os.environ['SETTING'] = 'kept'", "body": CRASHES}
    _, results, log = run(tmp_path, "run", "--timeout=0.5", "--no-shrink", **options)
    statuses = [result["status"] for result in results[:-1]]
    assert statuses == ["pass", "crash", "crash", "timeout", "pass"]
    assert "exit(7)" in results[2]["findings"][0]["message"]
    assert log[0] == "package" and set(log[1:]) == {"adapter kept"} and len(log) >= 5


@pytest.mark.parametrize(
    "before",
    [
        "held = open('mine.py')",
        "import _thread; _thread.start_new_thread(time.sleep, (60,))",
    ],
)
def test_a_process_that_cannot_be_copied_is_started_afresh(tmp_path, before):
    _, results, log = run(
        tmp_path, "run", "--no-shrink", before=before, body=CRASHES, size="[2, 5]"
    )
    assert results[1]["status"] == "pass" and log.count("package") == len(log) / 2 >= 2


def test_rounds_on_the_host_get_new_interpreters(tmp_path):
    assert run(tmp_path, "bench", "--repeats=2", "--warm-up=0.01", size=1)[2].count("package") == 2


@pytest.mark.parametrize("form", ["tap", "pretty"])
def test_a_warning_is_shown_once_and_the_time_includes_loading(tmp_path, form):
    before = "warnings.warn('old driver'); time.sleep(0.3)"
    body = f"warnings.warn(f'slow at {{x.size}}'); print('chatter'); {CRASHES}"
    options = {"before": before, "body": body, "size": "[1, 5]"}
    shown, lines, _ = run(tmp_path, "run", f"--format={form}", **options)
    assert re.findall("Warning: (.*)", shown) == ["old driver", "slow at 1"]
    assert "chatter" not in shown and lines[-1]["seconds"] >= 0.3
