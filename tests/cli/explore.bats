# shellcheck disable=SC2154 # bats sets $output
load common

spans() {
    grep -vc '^#' "$1"
}

# finds_planted ROM OPTION...: a crash and a slow frame, each with a short replay that brings it back.
finds_planted() {
    local rom=$ROMS/$1 crash lag
    shift
    run -1 goldframe explore "$rom" -o found.replay "$@"
    says "the game crashed in frame"
    says "backtrace: "
    crash=$(grep -m1 "the game crashed" <<<"$output")
    lag=$(grep -A2 -m1 -E "lag frames? from" <<<"$output" | sed -n 's/^  replay: //p')
    [ "$(spans found.replay)" -le 4 ]
    [ "$(spans "$lag")" -le 4 ]
    run -1 goldframe shot "$rom" --frames 400 -o none.png --replay found.replay
    says "$crash"
    local from
    from=$(sed -n '2s/.*@\([0-9]*\).*/\1/p' "$lag")
    goldframe profile "$rom" --from "$from" --frames $((from + 8)) --replay "$lag" --json lag.json
    jq -e 'any(.frames[]; .lag)' lag.json
}

@test "explore finds a planted crash and a planted slow frame on the Mega Drive" {
    finds_planted crash_md.bin --frames 100 --runs 48
}

@test "explore finds them on the GBA" {
    finds_planted crash_gba.gba --frames 100 --runs 48
}

@test "explore finds them on the MSX" {
    finds_planted crash_msx.rom --frames 290 --runs 16 --buttons up+right+a+b
}

@test "explore keeps its progress through four doors, and leaves the loading screen out" {
    run -1 goldframe explore "$ROMS/doors_md.bin" --frames 160 --runs 160 --buttons up+down+left+right+a+b+c+start -o found
    says "left out, as a loading screen"
    says "1 fault found"
    [ "$(sed -n 's/@.*//p' found | xargs)" = "up+a left+b down+c right+a" ]
}

@test "a seed gives the same search on any number of jobs" {
    explore() { goldframe explore "$ROMS/crash_gba.gba" --frames 40 --runs 20 "$@" || true; }
    [ "$(explore --seed 5 -j 1)" = "$(explore --seed 5 -j 3)" ]
    [ "$(explore --seed 5)" != "$(explore --seed 6)" ]
}

@test "explore starts from a test's setup, and breaks its hook" {
    write_test a_test.lua crash_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  local start = m:s16("player_x")
  m:each_frame(function() assert(m:s16("player_x") < start + 12, "too far") end)
end)
LUA
    run -1 goldframe explore "$ROMS/crash_md.bin" --test a_test.lua --frames 80 --runs 16 --buttons left+right -o found
    says "a_test.lua:5: too far"
    [ "$(tail -n +2 found)" = "right@21-32" ]
}

@test "with no fault, explore passes and gives the slowest frame" {
    run -0 goldframe explore "$ROMS/scroll.bin" --frames 90 --runs 6 --buttons left+right+up+down+a -o slowest
    says "the slowest frame is"
    goldframe shot "$ROMS/scroll.bin" --frames 90 --replay slowest -o shot.png
}

@test "--allow-lag passes a frame that lags no longer than it says" {
    run -0 goldframe explore "$ROMS/crash_md.bin" --frames 40 --runs 8 --buttons up+a --allow-lag 1
    run -1 goldframe explore "$ROMS/crash_md.bin" --frames 40 --runs 8 --buttons up+a
}

@test "explore --test takes the options of the file's rom line" {
    local explore=(goldframe explore "$ROMS/crash_md.bin" --test a_test.lua --frames 40 --runs 16 --buttons up+b)
    write_test a_test.lua crash_md.bin <<<'setup(function(m) m:run(20) end) test("t", function() end)'
    run -1 "${explore[@]}"
    says "it reset itself"
    sed -i '1s/rom \(.*\)/rom(\1, { allow_crash = "reset" })/' a_test.lua
    run "${explore[@]}"
    says "16 runs"
    never_says "it reset itself"
}

# scenes BUTTONS OPTION...
scenes() {
    goldframe explore "$ROMS/scenes_md.bin" --from 20 --frames 70 --runs 6 --json found.json --buttons "$@"
}

@test "explore leaves out the lag of a menu, of a pause, and of a room that is unpacked" {
    run -0 scenes start+down
    jq -e '.finds == [] and any(.left_out[]; .message | contains("draw_menu"))' found.json
    run -0 scenes c
    says "left out, as a change of scene"
    run -0 scenes up+c --runs 16
    says "never reached"
    never_says pause_while_held
}

@test "explore reports a freeze in play, and a stretch of lag whole" {
    run -1 scenes b
    jq -e '[.finds[] | [.kind, (.message | contains("find_path"))]] == [["lag", true]]' found.json
    run -1 scenes a --frames 30
    says "in 7 late ticks, mostly in explode"
    goldframe profile "$ROMS/scenes_md.bin" --from 20 --frames 90 --replay "$(jq -r '.finds[0].replay' found.json)" --json lag.json
    [ "$(jq -c '[.frames[] | select(.lag).frame] | [first, last, length]' lag.json)" = \
        "$(jq -c '.finds[0] | [.frame, .last_frame, .lag_frames]' found.json)" ]
    [ "$(identify -format %m goldframe-out/explore.png)" = PNG ]
}

# scene LUA FRAMES: one run that presses nothing, in which a hook does this after frame 40.
scene() {
    write_test a_test.lua scenes_md.bin <<LUA
setup(function(m)
  m:run(20)
  m:each_frame(function() if m.frame == 40 then $1 elseif m.frame == 42 then m:release() end end)
end)
LUA
    goldframe explore "$ROMS/scenes_md.bin" --test a_test.lua --frames "$2" --runs 1
}

@test "a lower rate is a slowdown if it lasts into play, though it begins on a black screen" {
    run -1 scene 'm:hold("down+a")' 340
    says "in 200 late ticks, mostly in rain"
}

@test "a lower rate that the pad does not steer is a slowdown, unless it begins with its scene" {
    run -1 scene 'm:hold("up+b")' 220
    says "mostly in glide"
    run -0 scene 'm:hold("down+b")' 220
    says "left out, as a change of scene"
}

@test "lag that outlasts the run is reported, though another function would take it over" {
    run -1 scene 'm:write_u16("storm_tick", 0)' 70
    says "or more lag frames"
    says "mostly in thunder"
}

@test "lag is judged in the run that the hooks make" {
    run -0 scene 'm:hold("c")' 70
    says "left out, as a change of scene"
}

@test "runs branch from a point with the state that its hooks had there" {
    write_test a_test.lua crash_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  local frames = m.frame
  m:each_frame(function()
    frames = frames + 1
    assert(frames == m.frame, "a hook's count was lost")
  end)
end)
LUA
    run -0 goldframe explore "$ROMS/crash_md.bin" --test a_test.lua --frames 40 --runs 24 --buttons left+right
}

@test "a hook that does not repeat itself stops explore, with what it said" {
    write_test a_test.lua crash_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  m:each_frame(function() assert(not os.remove("once"), "only once") end)
end)
LUA
    touch once
    run -2 goldframe explore "$ROMS/crash_md.bin" --test a_test.lua --frames 30 --runs 1 --from 21
    says "the same input gave two results"
    says "only once"
}

# explore_for_a_while OPTION...: runs explore with as many --seconds as this host needs to end one run.
explore_for_a_while() {
    for seconds in 2 8 32 128; do
        goldframe explore "$@" --seconds $seconds --json found.json 2>log && return
        local result=$?
        grep -q "no run ended within" log || break
    done
    cat log
    return "$result"
}

@test "--seconds ends a search that has no limit of runs" {
    explore_for_a_while "$ROMS/crash_gba.gba" --frames 30 --buttons left
    jq -e '.stopped_by == "seconds" and .runs > 0' found.json
}

@test "--seconds passes over no lag of the runs that have ended" {
    # The first run presses nothing and lags. The next waits for ever at the pipe.
    write_test a_test.lua scenes_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  m:each_frame(function()
    if m.frame == 40 then m:write_u16("late_ticks_left", 7) end
    if m:u16("held") ~= 0 then io.open("pipe") end
  end)
end)
LUA
    mkfifo pipe
    GOLDFRAME_HANG_SECONDS=600 run -1 explore_for_a_while "$ROMS/scenes_md.bin" --test a_test.lua --frames 70 --buttons left -j 1
    jq -e '.stopped_by == "seconds" and .runs < 16 and [.finds[].kind] == ["lag"]' found.json
}

@test "an interrupt prints what explore has found" {
    write_test a_test.lua crash_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  m:each_frame(function()
    io.open("frames", "a"):write("x"):close()
    assert(m.frame < 25, "too late")
  end)
end)
LUA
    for signal in INT TERM; do
        : >frames
        env --default-signal=INT setsid goldframe explore "$ROMS/crash_md.bin" --test a_test.lua --frames 30 --runs 99999 \
            --buttons left --json "$signal.json" >log 2>&1 3>&- &
        while [ "$(stat -c %s frames)" -lt 200 ] && kill -0 $!; do sleep 0.1; done
        kill "-$signal" -- "-$!"
        wait $! || status=$?
        [ "$status" = $((128 + $(kill -l "$signal"))) ]
        grep "too late" log
        jq -e '.stopped_by == "interrupt" and [.finds[].kind] == ["assertion"]' "$signal.json"
    done
}

@test "explore judges a read of unwritten memory, and after an interrupt only counts it" {
    write_test a_test.lua hazards_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  m:each_frame(function()
    io.open("frames", "a"):write("x"):close()
    if m.frame == 22 then m:write_u32("plant", m:address("show_unwritten")) end
  end)
end)
LUA
    local explore=(goldframe explore "$ROMS/hazards_md.bin" --test a_test.lua --frames 30 --buttons left -j 1 --json found.json)
    run -1 "${explore[@]}" --runs 1
    says "uninitialised_read"
    : >frames
    env --default-signal=INT "${explore[@]}" --runs 99999 >log 2>&1 3>&- &
    while [ "$(stat -c %s frames)" -lt 50 ] && kill -0 $!; do sleep 0.1; done
    kill -INT $!
    wait $! || [ $? = 130 ]
    grep "no time to judge 1 read of unwritten memory" log
    jq -e '.unjudged_reads == 1 and .finds == []' found.json
}
