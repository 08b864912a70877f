"""scripts/check-layers, which `make lint` runs on the whole tree."""

import subprocess
import sys

from harness import ROOT


def check(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    command = [sys.executable, ROOT / "scripts/check-layers", folder]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stderr.splitlines()


def test_two_structs_of_one_name_are_found(tmp_path):
    files = {
        "core/a.c": "typedef struct job {\n} job; union word {}; /* struct tile { */",
        "core/b.cu": "struct alignas(16) job : base {}; struct word; class tile {};",
    }
    assert check(tmp_path, files) == (1, ["several structs are named job: core/a.c, core/b.cu"])


def test_a_circle_through_a_source_and_a_header_is_found(tmp_path):
    files = {"core/a.c": '#include "core/a.h"\n#include "core/b.h"', "core/a.h": "", "core/b.h": ""}
    assert check(tmp_path, files) == (0, [])
    code, (line,) = check(tmp_path, {**files, "core/b.h": '#include "core/a.h"'})
    assert code == 1 and "core/a -> core/b" in line


def test_a_reference_may_not_include_what_is_under_test(tmp_path):
    assert check(tmp_path, {"reference/a.c": '#include "core/b.h"'}) == (0, [])
    for include, hint in (('"kernels/b.h"', "only from: reference core"), ("<cuda.h>", "CUDA")):
        code, (line,) = check(tmp_path, {"reference/a.c": f"#include {include}"})
        assert code == 1 and line.startswith("reference/a.c") and hint in line
