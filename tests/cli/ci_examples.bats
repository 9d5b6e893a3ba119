# The goldframe commands of examples/ci/, run as each service would run them.
load common

setup() {
    cd "$BATS_TEST_TMPDIR" && mkdir .git || return
    write_test tests/game_test.lua crash_md.bin <<'END'
test("shows the floor", function(m) m:run(30) m:golden("screen") end)
test("boots", function(m) m:run_until_call("move_player", 60) end)
END
}

# step FILE COMMAND
step() {
    sh -ec "$(grep -oP -- "(- |run: )\Kgoldframe $2 .*" "$SOURCE/examples/ci/$1" || echo false)"
}

# Each artifact comes down into a folder of its name.
github() {
    mkdir -p shards
    for shard in "$@"; do
        SHARD=$shard/3 step github.yml test || true
        mv shard "shards/shard-$shard"
    done
    step github.yml merge
}

gitlab() {
    for shard in "$@"; do
        CI_NODE_INDEX=$shard CI_NODE_TOTAL=3 step gitlab.yml test || true
    done
    step gitlab.yml merge
}

fails_then_passes_on() {
    run -1 "$1" 1 2 3
    says "1 passed, 1 failed"
    rm -r shards
    goldframe accept
    run -0 "$1" 1 2 3
    says "2 passed, 0 failed"
    xmllint --noout goldframe-out/junit.xml
    rm -r shards
    run -2 "$1" 1 3
    says "missing"
}

@test "GitHub: the merged folder has the golden to accept, and a lost shard fails the report" {
    fails_then_passes_on github
}

@test "GitLab: the merged folder has the golden to accept, and a lost shard fails the report" {
    fails_then_passes_on gitlab
}
