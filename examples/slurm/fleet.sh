#!/usr/bin/env bash
# Qualifies every GPU of some nodes as a Slurm job array, waits, and writes OUT/report.
# Usage: fleet.sh NODELIST OUT [QUALIFY_ARGUMENT...]     AGAINST=EARLIER_OUT compares with that run.
# OUT and assay must be on a shared file system. ASSAY names the executable, and sbatch's own
# variables (SBATCH_GPUS_PER_NODE, SBATCH_PARTITION, SBATCH_TIMELIMIT) choose the resources.
# Running it again finishes what is missing. A node that is down is waited for: scancel its task.
set -euo pipefail

if [ "${1:-}" = --task ]; then
    exec "$ASSAY" qualify --device all "${@:3}" --out "$2/nodes/$SLURMD_NODENAME" --resume
fi

[ $# -ge 2 ] || { sed -n '2,6s/^# //p' "$0" >&2; exit 2; }
ASSAY=$(command -v "${ASSAY:-assay}") || { echo "Set ASSAY to assay's executable." >&2; exit 2; }
export ASSAY
mapfile -t nodes < <(scontrol show hostnames "$1")
[ ${#nodes[@]} -gt 0 ] || { echo "'$1' names no node." >&2; exit 2; }
out=$2
mkdir -p "$out/logs"

# An array cannot give each task its own node, so the tasks are held until each has been told.
job=$(sbatch --parsable --hold --exclusive --job-name=assay --array="0-$((${#nodes[@]} - 1))" \
    --output="$out/logs/%N.log" "$0" --task "${@:2}")
job=${job%%;*}
trap 'scancel "$job"; exit 3' ERR INT TERM
for task in "${!nodes[@]}"; do
    # If the task never runs, its empty folder is a row of the report.
    mkdir -p "$out/nodes/${nodes[task]}"
    scontrol update JobId="${job}_$task" ReqNodeList="${nodes[task]}"
done
scontrol release "$job"
sbatch --wait --quiet --job-name=assay-wait --dependency="afterany:$job" --output=/dev/null --wrap true
exec "$ASSAY" report "$out/nodes" --out "$out/report" --overwrite ${AGAINST:+--against "$AGAINST/nodes"}
