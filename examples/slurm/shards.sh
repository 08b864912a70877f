#!/usr/bin/env bash
# Splits one run over a Slurm job array, waits, and merges the shards into OUT/report.
# Usage: shards.sh COUNT OUT run|bench|qualify [ARGUMENT...]
# OUT and assay must be on a shared file system. ASSAY names the executable, and sbatch's own
# variables (SBATCH_GPUS, SBATCH_PARTITION, SBATCH_TIMELIMIT) choose the resources.
# Running it again finishes what is missing.
set -euo pipefail

if [ "${1:-}" = --task ]; then
    count=$2 out=$3
    exec "$ASSAY" "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$count" \
        --out "$out/shards/$SLURM_ARRAY_TASK_ID" --resume
fi

[ $# -ge 3 ] || { sed -n '2,6s/^# //p' "$0" >&2; exit 2; }
ASSAY=$(command -v "${ASSAY:-assay}") || { echo "Set ASSAY to assay's executable." >&2; exit 2; }
export ASSAY
out=$2
mkdir -p "$out/logs" "$out/shards"

# A shard with findings exits 1, and so does sbatch; the report has the verdict.
sbatch --wait --job-name=assay --array="1-$1" --output="$out/logs/%a.log" "$0" --task "$@" || true
exec "$ASSAY" report "$out/shards" --out "$out/report" --overwrite
