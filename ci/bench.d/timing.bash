# shellcheck shell=bash disable=SC2034 # the topics use these variables
# For topics that time the host. Sourcing it moves to a scratch folder that goes when the topic ends.
set -euo pipefail
export LC_ALL=C

BUILD=$PWD/build
ROMS=$BUILD/roms
PATH=$BUILD:$BUILD/tests/bench:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir golden
declare -A best

# Sets `now` in microseconds. A topic may define a clock of its own.
read_clock() { now=${EPOCHREALTIME/./}; }

# race ROUNDS FUNCTION...: runs the functions in turn, round after round, and keeps each one's least
# microseconds in best[FUNCTION]. Taking turns gives them all the same share of a noisy machine.
race() {
    local rounds=$1 name start took
    shift
    best=()
    for _ in $(seq "$rounds"); do
        for name in "$@"; do
            read_clock
            start=$now
            "$name" >log 2>&1 || {
                cat log >&2
                return 1
            }
            read_clock
            took=$((now - start))
            if ((took < ${best[$name]:-took + 1})); then best[$name]=$took; fi
        done
    done
}

# figure KEY A B: prints the key and A / B.
figure() {
    awk -v key="$1" -v a="$2" -v b="$3" 'BEGIN { printf "%s %.3f\n", key, a / b }'
}
