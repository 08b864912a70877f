#include "runner/cli/run_options.h"

#include "runner/supervisor/sanitizer.h"
#include "runner/tables/table.h"

const option selection_options[] = {
    {"target", OPTION_LIST, offsetof(run_settings, targets), "T",
     .help = "what to test: a bundled target, or the path of a .so or .py, as "
             "[LABEL=]T[:KEY=VALUE,...]. "
             "Without any, assay's own kernels and NVIDIA's libraries run"},
    {"tier", OPTION_TEXT, offsetof(run_settings, tier), "TIER", "standard", TIER_NAMES,
     "how much to run"},
    {"filter", OPTION_LIST, offsetof(run_settings, filters), "GLOB",
     .help = "only cases whose whole id matches; * crosses slashes"},
    {"shard", OPTION_TEXT, offsetof(run_settings, shard), "I/N", "1/1",
     .help = "only the Ith of N parts of about equal cost"},
    {"device", OPTION_TEXT, offsetof(run_settings, device), "N|all", "0",
     .help = "the GPU, or all that CUDA_VISIBLE_DEVICES shows"},
    {"require-gpu", OPTION_FLAG, offsetof(run_settings, require_gpu),
     .help = "exit 3 rather than test no GPU"},
    {"python", OPTION_TEXT, offsetof(run_settings, python), "PATH",
     .help = "the interpreter for Python targets, in place of python3"},
    {0},
};

const option running_options[] = {
    {"seed", OPTION_UNSIGNED, offsetof(run_settings, seed), "N", "1", .help = "of the inputs"},
    {"out", OPTION_TEXT, offsetof(run_settings, out), "DIR",
     .help = "write the record and the reports there"},
    {"resume", OPTION_FLAG, offsetof(run_settings, resume),
     .help = "continue the run recorded in --out"},
    {"overwrite", OPTION_FLAG, offsetof(run_settings, overwrite),
     .help = "replace a record in --out, or update the --write-known file"},
    {"format", OPTION_TEXT, offsetof(run_settings, format), "FORMAT", NULL, "tap pretty",
     "of standard output; `run` prints TAP unless that is a terminal"},
    {"known", OPTION_LIST, offsetof(run_settings, known), "FILE",
     .help = "expect the findings in this file; `bundled` names assay's own"},
    {"write-known", OPTION_TEXT, offsetof(run_settings, write_known), "FILE",
     .help = "write the run's failures as known findings"},
    {"pin-version", OPTION_FLAG, offsetof(run_settings, pin_version),
     .help = "make new rows of --write-known hold for this version of the library only"},
    {"promise", OPTION_LIST, offsetof(run_settings, promises), "NAME=VALUE",
     .help = "declare a promise on the targets' behalf, such as subnormals=flush"},
    {"ulp", OPTION_POSITIVE, offsetof(run_settings, ulp), "LIMIT",
     .help = "the error allowed to inexact functions of rmath and cmath, in place of 10 ULP and "
             "of what a target promises"},
    {"dump", OPTION_TEXT, offsetof(run_settings, dump), "DIR",
     .help = "save each failure's inputs, result and reference there"},
    {"max-failures", OPTION_UNSIGNED, offsetof(run_settings, max_failures), "N",
     .help = "skip a target's remaining cases once N have failed"},
    {"explain", OPTION_UNSIGNED, offsetof(run_settings, explained), "N",
     .help = "shrink, and try the replay of, only each target's first N failures"},
    {"timeout", OPTION_POSITIVE, offsetof(run_settings, timeout), "SECONDS",
     .help = "for one case; without it 60, and more for a large case"},
    {"no-shrink", OPTION_FLAG, offsetof(run_settings, no_shrink),
     .help = "do not look for smaller failing cases"},
    {"no-guards", OPTION_FLAG, offsetof(run_settings, no_guards),
     .help = "allocate tensors exactly, so that a memory checker sees reads past them"},
    {0},
};

const option debugging_options[] = {
    {"sanitize", OPTION_TEXT, offsetof(run_settings, sanitize), "TOOL", NULL, SANITIZER_TOOLS,
     "run the targets under this tool of compute-sanitizer, and fail the cases that it reports"},
    {"debug", OPTION_FLAG, offsetof(run_settings, debug),
     .help = "run one case with the terminal attached and no timeout, as breakpoint() needs"},
    {"debugger", OPTION_TEXT, offsetof(run_settings, debugger), "COMMAND",
     .help = "the same, under gdb or cuda-gdb; the command may have options"},
    {0},
};
