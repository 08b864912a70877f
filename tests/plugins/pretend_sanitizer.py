"""Stands in for compute-sanitizer where there is no GPU.

It starts the program as a child, as the real one does. The lines that the program appends to the
file in PRETEND_REPORTS appear in the log, and so do those of PRETEND_AT_EXIT once it has ended.
"""

import argparse
import os
import subprocess
import sys

parser = argparse.ArgumentParser()
parser.add_argument("--tool", choices=["memcheck", "racecheck", "initcheck", "synccheck"])
parser.add_argument("--log-file", required=True)
parser.add_argument("--target-processes", choices=["all", "application-only"])
parser.add_argument("--report-api-errors", choices=["all", "explicit", "no"])
parser.add_argument("--require-cuda-init", choices=["yes", "no"])
parser.add_argument("--launch-timeout", type=int)
parser.add_argument("program", nargs=argparse.REMAINDER)
given = parser.parse_args()

with open(given.log_file, "w") as log:
    log.write("========= COMPUTE-SANITIZER\n")
environment = {**os.environ, "PRETEND_REPORTS": given.log_file}
code = subprocess.run(given.program, close_fds=False, env=environment).returncode
with open(given.log_file, "a") as log:
    log.write(os.environ.get("PRETEND_AT_EXIT", ""))
    if code != 0:
        log.write("========= Error: process didn't terminate successfully\n")
        log.write("========= Target application returned an error\n")
    log.write("========= ERROR SUMMARY: 0 errors\n")
sys.exit(code % 256)
