#!/usr/bin/env bash
# Qualifies every GPU of some nodes as a Slurm job array, waits, and writes OUT/report.
# Usage: fleet.sh NODELIST OUT [QUALIFY_ARGUMENT...]     AGAINST=EARLIER_OUT compares with that run.
# OUT and assay must be on a shared file system. ASSAY names the executable, and sbatch's own
# variables (SBATCH_GPUS_PER_NODE, SBATCH_PARTITION, SBATCH_TIMELIMIT) choose the resources.
# Running it again finishes what is missing. A node that is down is waited for: scancel its task.
set -euo pipefail

# A folder may hold an earlier run, so a task leaves a receipt once assay has written fresh reports.
if [ "${1:-}" = --task ]; then
    receipts=$2 folder=$3/nodes/$SLURMD_NODENAME code=0
    stamp() { stat -c '%i %y' "$folder/report.html" 2>/dev/null || true; }
    before=$(stamp)
    "$ASSAY" qualify --device all "${@:4}" --out "$folder" --resume || code=$?
    [ ! -e "$folder/report.html" ] || [ "$(stamp)" = "$before" ] || touch "$receipts/$SLURMD_NODENAME"
    exit "$code"
fi

[[ $# -ge 2 && -n $2 ]] || { sed -n '2,6s/^# //p' "$0" >&2; exit 2; }
ASSAY=$(command -v "${ASSAY:-assay}") || { echo "Set ASSAY to assay's executable." >&2; exit 2; }
export ASSAY
out=$2
trap 'exit 3' ERR
mkdir -p "$out/logs"
rm -f "$out"/report/{results.jsonl,results.tap,junit.xml,benchmark.json,report.html,verdict.md}
mapfile -t nodes < <(scontrol show hostnames "$1")
[ ${#nodes[@]} -gt 0 ] || { echo "'$1' names no node." >&2; exit 2; }
receipts=$(mktemp -d "$out/logs/receipts.XXXXXX")

# An array cannot give each task its own node, so the tasks are held until each has been told.
job=$(sbatch --parsable --hold --exclusive --job-name=assay --array="0-$((${#nodes[@]} - 1))" \
    --output="$out/logs/%N.log" "$0" --task "$receipts" "${@:2}")
job=${job%%;*}
trap 'scancel "$job" || true; exit 3' ERR INT TERM
for task in "${!nodes[@]}"; do
    scontrol update JobId="${job}_$task" ReqNodeList="${nodes[task]}"
done
scontrol release "$job"
sbatch --wait --quiet --job-name=assay-wait --dependency="afterany:$job" --output=/dev/null --wrap true
trap 'exit 3' ERR INT TERM

# A node without a receipt is a row of the report, for which an empty folder stands.
folders=() finished=0
for node in "${nodes[@]}"; do
    if [ -e "$receipts/$node" ]; then
        folders+=("$out/nodes/$node")
        finished=$((finished + 1))
    else
        echo "$node did not run to its end. See $out/logs." >&2
        folders+=("$out/logs/unfinished/$node")
        mkdir -p "${folders[-1]}"
    fi
done
rm -r "$receipts"
[ "$finished" -gt 0 ] || exit 3
exec "$ASSAY" report "${folders[@]}" --out "$out/report" --overwrite ${AGAINST:+--against "$AGAINST/nodes"}
