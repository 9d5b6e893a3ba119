load common

setup_file() {
    mkfifo "$BATS_FILE_TMPDIR/display"
    # With -r, no key repeats when a loaded machine is slow to let go of it.
    Xvfb -displayfd 4 -r -screen 0 1280x720x24 -nolisten tcp -noreset 4>"$BATS_FILE_TMPDIR/display" 2>/dev/null 3>&- &
    export XVFB=$!
    read -r number <"$BATS_FILE_TMPDIR/display"
    export DISPLAY=:$number SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy
    # With no graphics card, OpenGL would only be slower.
    export SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
    # SDL leaves some of libdbus's memory behind.
    echo leak:libdbus >"$BATS_FILE_TMPDIR/leaks"
    export LSAN_OPTIONS=suppressions=$BATS_FILE_TMPDIR/leaks:print_suppressions=0
}

teardown_file() {
    kill "$XVFB"
}

setup() {
    mkdir "$BATS_TEST_TMPDIR/golden"
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    if [ -n "${player-}" ]; then kill -KILL "$player" 2>/dev/null || true; fi
}

# title PATTERN: waits until the window's title, which tells of its state, matches.
title() {
    window=$(timeout 60 xdotool search --sync --name "$1.* - goldframe")
}

# open_window PATTERN ARGUMENT...
open_window() {
    goldframe play "${@:2}" >play.log 2>&1 3>&- &
    player=$!
    title "$1"
    xdotool windowfocus --sync "$window"
}

# close_window STATUS
close_window() {
    local ended=0
    xdotool key Escape
    wait "$player" || ended=$?
    player=
    output=$(cat play.log)
    [ "$ended" = "$1" ]
}

# same_picture A B
same_picture() {
    compare -metric AE "$1" "$2" null:
}

@test "the headless program does not link SDL2" {
    run -1 grep -i sdl <(ldd "$BUILD/goldframe")
}

@test "a scripted play is recorded, and its replay gives the same frames headless" {
    for start in scroll.bin:60 crash_gba.gba:60 crash_msx.rom:300; do
        rom=$ROMS/${start%:*} from=${start#*:}
        open_window "frame $from, paused" "$rom" --from "$from" --record walk.replay
        xdotool keydown Right key period period period keyup Right key g z period period g
        title "frame $((from + 5)), paused"
        close_window 0
        first=$(grep -oP '^right(\+key:right)?@t\K\d+' walk.replay)
        grep "@t$first-$((first + 2))$" walk.replay
        grep "^a@t$((first + 3))$" walk.replay
        for frame in $((from + 3)) $((from + 5)); do
            goldframe shot "$rom" --replay walk.replay --frames "$frame" -o headless.png
            same_picture headless.png "walk_frame_$frame.png"
        done
        goldframe shot "$rom" --frames $((from + 5)) -o still.png
        run -1 same_picture still.png headless.png
    done
}

@test "a play in real time, with fast forward, becomes a test that passes headless" {
    open_window "frame [0-9]{2}" "$ROMS/scroll.bin" --record "tests/my walk_test.lua"
    xdotool keydown Right keydown Tab
    title "frame [0-9]{3}.*fast"
    xdotool keyup Tab key g Down keyup Right
    close_window 0
    grep -F 'm:hold("right")' "tests/my walk_test.lua"
    run -0 goldframe test
    says "1 passed"
    run -1 goldframe test --input up@30-40
}

@test "a recording counts in ticks, and so outlasts a build that loads for longer and lags" {
    for builds in ticks:ticks_slow ticks_slow:ticks; do
        rm -rf walk_test.lua golden
        run -0 goldframe play "$ROMS/${builds%:*}_md.bin" --input up@t12-14 --frames 61 --record walk_test.lua
        never_says "counts frames"
        grep -F 'm:run_until_call("update")' walk_test.lua
        grep -F 'm:tick(3)' walk_test.lua
        goldframe test --rom "$ROMS/${builds#*:}_md.bin"
    done
}

@test "a recording in which nothing was pressed can be played again" {
    goldframe play "$ROMS/ticks_md.bin" --frames 40 --record idle.replay
    goldframe shot "$ROMS/ticks_md.bin" --replay idle.replay --frames 40 -o a.png
}

@test "a recording counts frames if its ticks would not do the same" {
    run -0 goldframe play "$ROMS/ticks_slow_md.bin" --input up@5 --frames 40 --record walk.replay
    says "The recording counts frames, and not ticks: no tick started while up was down"
    grep '^up@5$' walk.replay
}

@test "--sound gives the recorded test a golden of its sound" {
    run -2 goldframe play "$ROMS/scale_md.bin" --record tune.replay --sound
    says "it needs --record NAME_test.lua"
    run -0 goldframe play "$ROMS/scale_md.bin" --record tune_test.lua --sound --frames 60
    says "1 passed"
    run -1 goldframe test --rom "$ROMS/scale_lost_md.bin"
    says "FM 3 lacks the F4"
    run -0 goldframe play "$ROMS/doors_md.bin" --record quiet_test.lua --sound --frames 20
    says "The test has no golden of its sound: the play had no sound"
    run -1 grep m:sound quiet_test.lua
}

@test "the window shows the screen, a plane and the frame's load" {
    open_window "frame 90, paused" "$ROMS/scroll.bin" --from 90
    xdotool key v period
    title "frame 91, paused"
    import -window "$window" window.png
    close_window 0
    goldframe shot "$ROMS/scroll.bin" --frames 91 -o screen.png
    goldframe shot "$ROMS/scroll.bin" --frames 91 -o plane.png --view plane_a --marks
    convert window.png -crop 640x448+8+22 +repage -sample 50% seen.png
    same_picture seen.png screen.png
    convert window.png -crop 512x256+656+22 +repage seen.png
    convert plane.png -alpha off plane.png
    same_picture seen.png plane.png
    [ "$(convert window.png -depth 8 -format '%[hex:p{9,496}]' info:)" = 4CAF6E ]
}

@test "a step back, and other input from there, replace what was played" {
    open_window "frame 60, paused" "$ROMS/scroll.bin" --from 60 --input right@50-200 --record walk.replay
    xdotool key period g comma comma Down period period
    title "frame 61, paused, recording"
    close_window 0
    first=$(grep -oP '^right@t\K\d+' walk.replay)
    [ "$(grep @ walk.replay | xargs)" = "right@t$first-$((first + 9)) down@t$((first + 10))" ]
    [ ! -e walk_frame_61.png ]
}

@test "a failed test opens at its failing frame, with its memory writes" {
    write_test maze_test.lua faults_md.bin <<'LUA'
setup(function(m) m:run(100) end)
test("passes", function(m) m:run(5) end)
test("is green", function(m)
  m:each_frame(function() assert(m.frame > 100) end)
  m:write_u8("tint", os.getenv("TINT") and 1 or 0)
  m:run(20)
  m:golden("maze")
  m:run(30)
end)
LUA
    goldframe test --update
    run -2 goldframe play maze_test.lua
    says "no test fails"
    export TINT=1
    run -1 goldframe test
    open_window "frame 120, paused" maze_test.lua
    xdotool key g
    close_window 0
    says '"is green" fails'
    same_picture faults_md_frame_120.png "goldframe-out/failures/maze/is green/maze.actual.png"
    run -2 goldframe play maze_test.lua --record again.replay
    says "writes memory"
}

@test "a crash stops the play, and is kept in the recording" {
    open_window "frame 30, paused" "$ROMS/crash_md.bin" --from 30 --record crash.replay
    xdotool keydown Down keydown x key p
    title "stopped"
    xdotool keyup Down keyup x
    close_window 1
    says "illegal instruction"
    run -1 goldframe shot "$ROMS/crash_md.bin" --replay crash.replay --frames 60 -o a.png
}

@test "Ctrl-C saves the play" {
    set -m
    open_window "frame 300, paused" "$ROMS/crash_msx.rom" --from 300 --record stop_test.lua
    xdotool keydown Right key p
    title "frame [0-9]+, recording"
    kill -INT -- "-$player"
    xdotool keyup Right
    wait "$player"
    player=
    grep "1 passed" play.log
}

@test "on the MSX, F12 gives every key to the console" {
    open_window "frame 300, paused" "$ROMS/crash_msx.rom" --from 300 --record keys.replay
    xdotool key space period F12 p Escape F12 period
    title "frame 302, paused"
    close_window 0
    [ "$(grep -oP '.*(?=@)' keys.replay | xargs)" = "key:space key:p+key:esc" ]
}

@test "what cannot work is refused before the play" {
    echo mine | tee old_test.lua notes.txt
    run -2 goldframe play "$ROMS/scroll.bin" --record old_test.lua
    says "old_test.lua exists"
    run -2 goldframe play "$ROMS/scroll.bin" --record notes.txt
    says "is no recorded replay"
    run -2 goldframe play "$ROMS/scroll.bin" --idle wiat
    says "wiat"
    run -2 env -u DISPLAY -u WAYLAND_DISPLAY goldframe play "$ROMS/scroll.bin" --frames 1
    says "cannot open a window"
}

@test "the test that is named is opened, in whatever order the file declares it" {
    write_test order_test.lua scroll.bin <<'LUA'
local again = io.open("loaded")
io.open("loaded", "w"):close()
for _, name in ipairs(again and { "other", "wanted" } or { "wanted", "other" }) do
  test(name, function(m) m:run(3) end)
end
LUA
    run -0 goldframe play order_test.lua -k wanted --frames 3
    says '"wanted" passes'
}

@test "a recorded test allows the unwritten video memory that its picture shows" {
    open_window "frame 20, paused" "$ROMS/uncleared_md.bin" --from 20 --record junk_test.lua
    close_window 0
    says "1 passed"
    grep -F 'm:allow_hazard("uninitialised_read", "video memory")' junk_test.lua
}
