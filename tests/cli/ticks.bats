load common

@test "profile gives ticks a second, and the slowest tick after the boot" {
    run -0 goldframe profile "$ROMS/ticks_slow_md.bin" --frames 120 --json all.json
    says "after the boot"
    jq -e '.tick_rate | . > 29 and . < 31' all.json
    jq -e '.ticks[.slowest_tick].frames == 2 and (.ticks | map(.frames) | max > 10)' all.json
}

@test "--tick names what starts a tick, and a misspelt name is refused" {
    run -0 goldframe profile "$ROMS/ticks_gba.gba" --from 30 --frames 49 --tick update --json all.json
    jq -e '.ticks | length == 20' all.json
    run -2 goldframe profile "$ROMS/ticks_gba.gba" --frames 9 --tick updat
    says 'did you mean "update"'
}

@test "input in ticks does the same in a build that loads for longer and lags" {
    printf 'after update\nup@t5-7\nup@t12\n' >walk.replay
    for build in ticks ticks_slow; do
        cat >walk_test.lua <<END
rom "$ROMS/${build}_md.bin"
test("walks", function(m)
  if not os.getenv("SCHEDULED") then m:replay("walk.replay") else m:run(90) end
  assert_equal(m:u16("position"), 4)
end)
END
        goldframe test
        SCHEDULED=yes goldframe test --replay walk.replay
        goldframe shot "$ROMS/${build}_md.bin" --input up@t5-7 --frames 70 -o "$build.png"
    done
    cmp ticks.png ticks_slow.png
    goldframe shot "$ROMS/ticks_md.bin" --frames 70 -o still.png
    run -1 cmp still.png ticks.png
}

@test "a replay in ticks is read as an editor on Windows leaves it" {
    printf '\xef\xbb\xbf# Goldframe Replay 1\r\nAFTER\tupdate # go\r\n UP @ T5 - T7\r\nUp@60\r\n' >walk.replay
    write_test walk_test.lua ticks_md.bin <<<'test("walks", function(m)
        m:replay("walk.replay")
        assert_equal(m:u16("position"), 4)
    end)'
    goldframe test
}

@test "an after line that names no function, or that no span counts from, is refused" {
    run -2 goldframe shot "$ROMS/ticks_md.bin" --input "after Update, up@t5" --frames 30 -o a.png
    says 'did you mean "update"'
    printf 'after update\nup@5-7\n' >walk.replay
    run -2 goldframe shot "$ROMS/ticks_md.bin" --replay walk.replay --frames 30 -o a.png
    says "no span counts in them"
    write_test walk_test.lua ticks_md.bin <<<'test("walks", function(m) m:replay("walk.replay") end)'
    run -1 goldframe test
    says "no span counts in them"
}

@test "ticks past the last frame are not played" {
    timeout 60 goldframe shot "$ROMS/ticks_md.bin" --input up@t5-99999999 --frames 30 -o a.png
}
