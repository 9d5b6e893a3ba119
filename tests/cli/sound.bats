load common
load browser

GOLDEN=golden/tune/plays/scale.sound

# The scale, of which $SKIP drops a note, $STOP the end, and $LATE the start.
store_tune() {
    mkdir golden
    write_test tune_test.lua scale_md.bin <<'LUA'
test("plays", function(m)
  m:run_until(function() return m:u8("has_started") == 1 end, 60)
  m:write_u8("voice", 0)
  m:write_u8("skipped", tonumber(os.getenv("SKIP") or 8))
  m:run(100 - m.frame)
  local s = m:sound(function()
    local late = tonumber(os.getenv("LATE") or 0)
    m:run(4 + late)
    m:write_u8("voice", 1)
    m:run(30 - late)
    if os.getenv("STOP") then m:write_u8("voice", 0) end
    m:run(50)
  end)
  s:golden("scale", { drift = tonumber(os.getenv("DRIFT") or 2) })
end)
LUA
    run -0 goldframe test --update
}

@test "a golden forgives drift and line ends, and names a lost note" {
    store_tune
    grep -qE '^ +55 +8 +A4\S* +-6 +fm:' $GOLDEN
    sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' $GOLDEN
    LATE=2 run -0 goldframe test
    LATE=5 run -1 goldframe test
    says "the notes come 5 frames late"
    LATE=5 DRIFT=5 run -0 goldframe test
    SKIP=5 run -1 goldframe test
    says 'golden "scale" differs: FM 3 lacks the A4 of frame 155'
    says "listen: goldframe-out/failures/tune/plays/scale.actual.wav"
    jq -e '.tests[0].checks[0] | .kind == "sound" and .frame == 155 and .pending' goldframe-out/results.json
}

@test "a changed golden goes through shards, review and accept, and an unused one is pruned" {
    store_tune
    SKIP=5 run -1 goldframe test --shard 1/1 --out shard
    run -1 goldframe merge shard
    [ -s goldframe-out/failures/tune/plays/scale.actual.wav ]
    run goldframe review <<<n
    says "FM 3 lacks the A4 of frame 155"
    says "listen"
    run -0 goldframe accept
    cp $GOLDEN golden/tune/plays/old.sound
    SKIP=5 run -0 goldframe test --prune
    [ "$(ls golden/tune/plays)" = scale.sound ]
    [ ! -e goldframe-out/failures ]
}

@test "--update leaves a tune that stops pending, and replaces a damaged golden" {
    store_tune
    STOP=1 run -1 goldframe test --update
    says 'golden "scale" was not stored, because all sound stops in frame 133'
    echo "=======" >>$GOLDEN
    run -2 goldframe test
    says "scale.sound:14: a note has a frame"
    run -0 goldframe test --update
    run -0 goldframe test
}

@test "--update leaves a first golden of silence pending" {
    mkdir golden
    write_test quiet_test.lua scale_md.bin <<<'test("plays", function(m) m:run(20) m:write_u8("voice", 0) m:run(5) m:sound(9):golden("x") end)'
    run -1 goldframe test --update
    says 'golden "x" was not stored, because there is no sound at all'
    run -0 goldframe accept
    run -0 goldframe test --update
}

@test "the report draws the lost note, and plays the sound" {
    store_tune
    SKIP=5 run -1 goldframe test
    in_browsers goldframe-out/report.html <<'JS'
shows(".diagnosis", "FM 3 lacks the A4 of frame 155");
shows(".roll-labels", "FM 3");
equal(all(".lanes .same").length, 7);
shows(".lanes .lost", "in frame 155, for 8");
check(one("audio").src.startsWith("data:audio/wav;base64,UklGR"), "the page holds no WAV");
const lanes = one(".lanes").getBoundingClientRect(), lost = one(".lanes .lost").getBoundingClientRect();
check(Math.abs((lost.left - lanes.left) / lanes.width - 54 / 84) < 0.01, "the note is misplaced");
JS
}

@test "mistakes with a sound are named" {
    write_test slips_test.lua scale_md.bin <<'LUA'
test("no frames", function(m) m:sound(function() end) end)
test("short", function(m) m:sound(4):golden("x") end)
test("drift", function(m) m:sound(9):golden("x", { drift = "far" }) end)
test("channel", function(m) m:sound(1):plays("FM3") end)
test("console", function(m) m:sound(1):plays("SCC 1") end)
test("power", function(m) local s = m:sound(1) m:power_cycle() s:save("x.wav") end)
test("input", function(m) m:sound(1):save("slips_test.lua") end)
LUA
    run -2 goldframe test
    says "the sound has no frames"
    says "needs at least 5 frames of this sound, and it has 4"
    says "drift takes a number of frames from 0 to 60"
    says 'did you mean "FM 3"'
    says 'the Mega Drive has no channel "SCC 1"'
    says "cannot be saved after a power cycle"
    grep -q '^test("input"' slips_test.lua
}

@test "compare gives the first note that differs, unless --view leaves the sound out" {
    builds=("$ROMS/scale_md.bin" "$ROMS/scale_lost_md.bin" --frames 80)
    run -1 goldframe compare "${builds[@]}" --json all.json
    says "sound differs: FM 3 lacks the F4 of frame $(jq .sound.frame all.json)"
    run -0 goldframe compare "${builds[@]}" --view screen
    never_says "sound"
    run -1 goldframe compare "${builds[@]}" --view sound
    run -0 goldframe compare "${builds[@]}" --from 60
    says "The sound is the same."
    run -0 goldframe compare "${builds[@]}" --from 78
    says "Sound was not compared: it takes at least 5 frames"
    run -2 goldframe compare "${builds[@]}" --from 78 --view sound
}

@test "init gives a game that plays a golden of its sound" {
    mkdir golden
    run -0 goldframe init "$ROMS/scale_md.bin"
    grep -q 'FM 3' golden/*/"plays its sound/sound.sound"
    run -1 goldframe test --rom "$ROMS/scale_lost_md.bin"
    says "FM 3 lacks the F4"
}

@test "a golden made on openMSX holds on blueMSX" {
    [ -n "${BLUEMSX_CORE:-}" ] || skip "BLUEMSX_CORE names no core"
    run -0 goldframe test "$SOURCE/tests/roms/sound_test.lua" -k MSX --core "$BLUEMSX_CORE"
    jq -e '[.tests[].emulator] | unique == ["bluemsx"]' goldframe-out/results.json
}
