# shellcheck shell=bash disable=SC2034,SC2154 # bats sets and reads the variables
# Each test starts in an empty folder of its own, with goldframe on the PATH.
bats_require_minimum_version 1.5.0

SOURCE=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${GF_BUILD:-$SOURCE/build}
ROMS=$BUILD/roms
PATH=$BUILD:$PATH
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# says TEXT: the last `run` printed the text.
says() {
    [[ $output == *"$1"* ]] || {
        echo "expected to read: $1" >&2
        return 1
    }
}

never_says() {
    [[ $output != *"$1"* ]] || {
        echo "did not expect to read: $1" >&2
        return 1
    }
}

# write_test FILE ROM: writes a test file for a ROM of the build, with standard input as its tests.
write_test() {
    mkdir -p "$(dirname "$1")"
    { echo "rom [[$ROMS/$2]]" && cat; } >"$1"
}
