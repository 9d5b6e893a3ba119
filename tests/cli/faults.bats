# Emulators that crash or hang, and runs that are interrupted or killed.
load common

CORE=$BUILD/odd_libretro.so

# The odd core wants its ROM as a file, so each run of it has a temporary folder to leave behind.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir temp
    export TMPDIR=$PWD/temp
    printf '\1\2' >game.odd
}

teardown() {
    if [ "${job:-}" ]; then kill -9 -- "-$job" 2>/dev/null || true; fi
}

eventually() {
    local deadline=$((SECONDS + 60))
    while ((SECONDS < deadline)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    echo "still false after a minute: $*" >&2
    return 1
}

# start COMMAND...: starts it as a terminal would, in a session whose id is $job.
start() {
    env --default-signal=INT setsid "$@" >log 2>&1 3>&- &
    job=$!
}

# ends_with STATUS: the job ends so, and all of its processes with it.
ends_with() {
    status=0
    wait "$job" || status=$?
    output=$(<log)
    echo "$output"
    [ "$status" = "$1" ]
    eventually has_processes 0 .
}

# has_processes COUNT PATTERN: so many of the job's processes are alive. Orphans may lie unreaped.
has_processes() { [ "$(pgrep -c -s "$job" -r D,R,S,T "$2")" = "$1" ]; }
has_emulator() { ! has_processes 0 openmsx; }
has_copy_of_emulator() { has_emulator && ! has_processes 1 openmsx; }
has_temp_folder() { [ "$(ls temp)" ]; }
has_no_temp_folder() { ! has_temp_folder; }

# Its one test says that it has begun, and then runs until the file "stop" is there.
endless_test() {
    cat >a_test.lua <<LUA
rom([[$1]], { $2 })
test("endless", function(m)
  m:power_cycle()
  io.open("begun", "w"):close()
  while not io.open("stop") do m:run(5) end
end)
LUA
}

@test "a core that crashes, exits or hangs costs one test, and leaves nothing" {
    cat >a_test.lua <<LUA
rom("game.odd", { core = [[$CORE]] })
test("aborts", function(m) m:power_cycle() m:run(7) m:press("p2:l") end)
test("exits", function(m) m:press("p2:x") end)
test("hangs", function(m) m:press("p2:r") end, { timeout = 1 })
test("lives", function(m) m:run(1) m:golden("screen") end)
rom("game.odd", { core = [[$CORE]] })
setup(function(m) m:press("p2:l") end)
test("never starts", print)
LUA
    start goldframe test --update -j 4
    ends_with 1
    says "a_test.lua:2: the emulator's process crashed: Aborted, after frame 7"
    says "a_test.lua:3: the emulator's process ended before the test did"
    says "a_test.lua:4: the test timed out"
    says "a_test.lua:6: the emulator's process crashed: Aborted"
    says "1 passed, 4 failed"
    [ "$(find golden -type f)" = golden/a/lives/screen.png ]
    has_no_temp_folder
}

@test "with no timeout given, a hang is known by its lack of frames" {
    echo 'test("hangs", function(m) m:run(3) m:press("p2:r") end)' >a_test.lua
    GOLDFRAME_HANG_SECONDS=2 run -1 goldframe test --rom game.odd --core "$CORE"
    says "timed out: no frame ended for 2 s"
}

@test "a core that crashes, exits or hangs fails the other commands with a message" {
    local shot=(goldframe shot game.odd --core "$CORE" --frames 9 -o shot.png)
    run -2 "${shot[@]}" --input p2:l@5
    says "goldframe shot: the emulator's process crashed: Aborted"
    run -2 "${shot[@]}" --input p2:x@5
    says "goldframe shot: the emulator's process ended before the command did"
    GOLDFRAME_HANG_SECONDS=1 run -2 "${shot[@]}" --input p2:r@5
    says "goldframe shot: the emulator hung: no frame ended for 1 s"
    [ ! -e shot.png ]
    run -2 goldframe profile game.odd --core "$CORE" --from 8 --frames 9 --input p2:l@5
    says "goldframe profile: the emulator's process crashed"
    GOLDFRAME_HANG_SECONDS=1 run -2 goldframe compare game.odd game.odd --core "$CORE" --frames 9 --input p2:r@5
    says "the emulator hung"
    has_no_temp_folder
}

@test "openMSX killed in the middle of a test costs that test" {
    write_test a_test.lua crash_msx.rom <<'LUA'
test("is killed", function(m) m:run(3) assert(os.execute("kill -9 $(pgrep -n -s 0 openmsx)")) m:run(3) end)
test("lives", function(m) m:run(3) end)
LUA
    start goldframe test -j 1
    ends_with 1
    says "a_test.lua:2: openMSX ended unexpectedly"
    says "1 passed, 1 failed"
}

@test "an openMSX that hangs is ended with its command" {
    GOLDFRAME_HANG_SECONDS=5 start goldframe profile "$ROMS/crash_msx.rom" --from 99999999 --frames 99999999
    eventually has_emulator
    pkill -STOP -s "$job" openmsx
    ends_with 2
    says "the emulator hung"
}

@test "Ctrl-C and kill leave no process and no temporary folder" {
    endless_test game.odd "core = [[$CORE]]"
    for signal in INT TERM HUP; do
        rm -f begun
        start goldframe test
        eventually test -e begun
        kill "-$signal" -- "-$job"
        ends_with $((128 + $(kill -l $signal)))
        says interrupted
        has_no_temp_folder

        start goldframe shot game.odd --core "$CORE" --frames 99999999 -o shot.png
        eventually has_temp_folder
        kill "-$signal" "$job"
        ends_with $((128 + $(kill -l $signal)))
        has_no_temp_folder
    done
}

@test "kill -9 leaves no process, and the next run removes its temporary folders and no others" {
    endless_test game.odd "core = [[$CORE]]"
    start goldframe test
    eventually test -e begun
    local folders
    folders=$(ls temp)
    goldframe shot game.odd --core "$CORE" --frames 1 -o shot.png
    [ "$(ls temp)" = "$folders" ]
    kill -9 "$job"
    ends_with 137
    has_temp_folder
    mkdir temp/goldframe-mine
    is_tidied() { goldframe shot game.odd --core "$CORE" --frames 1 -o shot.png && [ "$(ls temp)" = goldframe-mine ]; }
    eventually is_tidied
}

@test "no openMSX outlives an interrupted or killed test, shot or explore" {
    endless_test "$ROMS/crash_msx.rom"
    for signal in INT KILL; do
        rm -f begun
        start goldframe test
        eventually test -e begun
        kill "-$signal" "$job"
        ends_with $((128 + $(kill -l $signal)))

        start goldframe shot "$ROMS/crash_msx.rom" --frames 99999999 -o shot.png
        eventually has_emulator
        kill "-$signal" "$job"
        ends_with $((128 + $(kill -l $signal)))

        start goldframe explore "$ROMS/crash_msx.rom" --from 240 --frames 250 --runs 99999 -j 2
        eventually has_copy_of_emulator
        kill "-$signal" "$job"
        ends_with $((128 + $(kill -l $signal)))
    done
    has_no_temp_folder
    [ ! -e shot.png ]
}

@test "a run outlasts Ctrl-Z, and under nohup a closed terminal" {
    endless_test "$ROMS/crash_md.bin"
    start nohup goldframe test --timeout 8
    eventually test -e begun
    kill -HUP -- "-$job"
    kill -STOP -- "-$job"
    sleep 8.2
    kill -CONT -- "-$job"
    sleep 0.3
    touch stop
    ends_with 0
}

@test "a flood from the ROM's log or from print leaves the results small" {
    write_test a_test.lua crash_gba.gba <<'LUA'
test("floods", function(m)
  m:hold("l+r")
  m:run(60)
  assert_equal(#m:log(), 10000)
  for i = 1, 30000 do print(i, ("x"):rep(100)) end
  error("as planned")
end)
LUA
    run -1 goldframe test
    says "as planned"
    [ "$(jq '.tests[0].log | length' goldframe-out/results.json)" = 200 ]
    [ "$(wc -c <goldframe-out/results.json)" -lt 1200000 ]
}

@test "a picture that cannot be written, or a temporary folder that cannot be made, is an error" {
    run -2 goldframe shot "$ROMS/crash_md.bin" --frames 1 -o /dev/full
    says "cannot write /dev/full: No space left on device"
    TMPDIR=$PWD/game.odd run -2 goldframe shot game.odd --core "$CORE" --frames 1 -o shot.png
    says "check TMPDIR"
}

@test "a reader of the output that leaves early is no crash" {
    mkfifo pipe
    # The last reader closes before goldframe starts.
    # shellcheck disable=SC2094
    exec 5<>pipe 6>pipe 5<&-
    status=0
    env --default-signal=PIPE goldframe profile "$ROMS/crash_md.bin" --frames 5 >&6 2>errors || status=$?
    [ "$status" = 2 ]
    [ ! -s errors ]
}
