#!/bin/sh
# Which of its three ideas makes FF faster than HSP? After Hoffmann and Nebel (JAIR 14, 2001).
# Writes tasks/, exp/ and report.html into the working folder. Arguments go to `bdl run`;
# SIZES and LIMIT set the sizes of the tasks and the time limit.
set -eu
bdl=${BDL:-bdl}

task() {
    mkdir -p "tasks/$1"
    "$bdl" generate "$@" --domain-file "tasks/$1/domain.pddl" > "tasks/$1/p$n.pddl"
}

for n in ${SIZES:-4 8 12 16 20}; do
    task blocksworld n=$n
    task gripper n=$((n * 4))
    task miconic passengers=$((n * 3)) floors=$((n * 3))
done

"$bdl" run tasks --config "$(dirname "$0")/bdl.toml" --planner ablation --time-limit "${LIMIT:-1s}" --out exp "$@"
"$bdl" report exp --out report.html
"$bdl" report exp
