#!/usr/bin/env bash
# Splits one run over a Slurm job array, waits, and merges the shards into OUT/report.
# Usage: shards.sh COUNT OUT run|bench|qualify [ARGUMENT...]
# OUT and assay must be on a shared file system. ASSAY names the executable, and sbatch's own
# variables (SBATCH_GPUS, SBATCH_PARTITION, SBATCH_TIMELIMIT) choose the resources.
# Running it again finishes what is missing.
set -euo pipefail

# A folder may hold an earlier run, so a task leaves a receipt once assay has written fresh reports.
if [ "${1:-}" = --task ]; then
    receipts=$2 count=$3 folder=$4/shards/$SLURM_ARRAY_TASK_ID code=0
    stamp() { stat -c '%i %y' "$folder/report.html" 2>/dev/null || true; }
    before=$(stamp)
    "$ASSAY" "${@:5}" --shard "$SLURM_ARRAY_TASK_ID/$count" --out "$folder" --resume || code=$?
    [ ! -e "$folder/report.html" ] || [ "$(stamp)" = "$before" ] || touch "$receipts/$SLURM_ARRAY_TASK_ID"
    exit "$code"
fi

[[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ && -n $2 ]] || { sed -n '2,6s/^# //p' "$0" >&2; exit 2; }
ASSAY=$(command -v "${ASSAY:-assay}") || { echo "Set ASSAY to assay's executable." >&2; exit 2; }
export ASSAY
out=$2
trap 'exit 3' ERR
mkdir -p "$out/logs" "$out/shards"
rm -f "$out"/report/{results.jsonl,results.tap,junit.xml,benchmark.json,report.html,verdict.md}
receipts=$(mktemp -d "$out/logs/receipts.XXXXXX")

# A shard with findings exits 1, and so does sbatch, just as when it refuses the job.
sbatch --wait --job-name=assay --array="1-$1" --output="$out/logs/%a.log" \
    "$0" --task "$receipts" "$@" || true
folders=() missing=()
for ((shard = 1; shard <= $1; shard++)); do
    folders+=("$out/shards/$shard")
    [ -e "$receipts/$shard" ] || missing+=("$shard")
done
rm -r "$receipts"
if [ ${#missing[@]} -gt 0 ]; then
    echo "No report: these shards did not run to their end: ${missing[*]}. See $out/logs." >&2
    exit 3
fi
exec "$ASSAY" report "${folders[@]}" --out "$out/report" --overwrite
