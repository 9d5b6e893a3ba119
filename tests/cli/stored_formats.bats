#!/usr/bin/env bats
# What earlier versions stored still opens.
load common
load maze
load browser

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_TEST_DIRNAME/stored-0.1/." .
    mv maze.lua maze_test.lua
    cp "$ROMS/faults_md.bin" game.bin
    cp "$ROMS/faults_md.elf" game.elf
}

@test "stored pictures and sequences hold where they are, in both regions" {
    before=$(snapshot)
    run -0 goldframe test --prune
    says "3 passed"
    run -0 goldframe test --prune --region pal
    [ "$(snapshot)" = "$before" ]
}

@test "every stored cycle figure is read" {
    write_test maze_test.lua marked_md.bin <<'LUA'
test("cycles", function(m) m:run(20) m:profile(4, { functions = { "spin" } }):golden("idle", { tolerance = 0 }) end)
LUA
    run goldframe test
    [ "$(result '[.tests[0].checks[0].changes[] | select(.before) | "\(.before) \(.name)"] | join(",")')" = \
        "1966 (frame),94 vblank_handler,358 video_write,60 wait_for_vblank" ]
}

@test "a stored replay plays" {
    cp shard1/failures/maze/blemish*/input.replay old.replay
    write_test replay_test.lua faults_md.bin <<<'test("t", function(m) m:replay("old.replay") error("ends") end)'
    run -1 goldframe test replay_test.lua
    grep -x 'right+a@16-17' goldframe-out/failures/replay/t/input.replay
}

@test "stored shards merge with nothing lost, and their report shows it" {
    run -1 goldframe merge shard1 shard2 --out merged
    says "1 passed, 2 failed"
    # shellcheck disable=SC2016 # the variables are jq's
    jq -es '(.[0].tests + .[1].tests | sort_by(.name)) as $old | (.[2].tests | sort_by(.name)) as $new
        | ($new | length) == 4 and ([$old | paths(scalars != null)] | all(. as $path | ($old | getpath($path)) == ($new | getpath($path))))' \
        {shard1,shard2,merged}/results.json
    diff -r -x skipped shard1/failures merged/failures
    in_chromium merged/report.html <<'JS'
await until(() => all(".stage").length > 0);
equal(all(".stage img").length, 3);
shows("main", "goldframe play game.bin --region ntsc --replay 'merged/failures/maze/blemish%3A");
one("footer .tick").click();
shows("footer code", "--out merged 'maze/blemish%3A é%2F1/corner.png' maze/cycles/new@gpgx-ntsc.txt");
JS
}

@test "stored pending goldens are taken, whatever the ROM is now" {
    cp "$ROMS/scroll.bin" game.bin
    run -0 goldframe review --out shard1 </dev/null
    says "64 pixels"
    run -0 goldframe accept --out shard1
    says "2 accepted"
    cmp golden/maze/cycles/new@gpgx-ntsc.txt shard1/failures/maze/cycles/new@gpgx-ntsc.actual.txt
    cp "$ROMS/faults_md.bin" game.bin
    FAULT=1 run -0 goldframe test
}
