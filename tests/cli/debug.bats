# shellcheck disable=SC2154,SC2016 # bats sets $output, and gdb's own variables begin with $
# The real gdb, in batch mode, on each console.
load common

GAMES=(called_md.bin called_gba.gba called_msx.rom)

# at COMMENT: "main.c:N", for the line of the ROM that has that comment.
at() {
    echo "main.c:$(grep -n "line: $1 \*/" "$SOURCE/roms/called/main.c" | cut -d: -f1)"
}

# debug ARGUMENT...: runs `goldframe debug`, whose gdb takes its commands from standard input.
debug() {
    cat >commands
    run -0 goldframe debug "$@" -- -nx -batch -ex 'set filename-display basename' -x commands
}

# shows PATTERN...: the output matches them all, in this order.
shows() {
    local rest=$output pattern
    for pattern; do
        [[ $rest =~ $pattern ]] || {
            echo "expected to read next: $pattern" >&2
            return 1
        }
        rest=${rest#*"${BASH_REMATCH[0]}"}
    done
}

# write_job_test ROM JOB: a test whose fifth frame in the main loop does that job.
write_job_test() {
    write_test a_test.lua "$1" <<LUA
test("passes", function(m) m:run(1) end)
test("it's at fault", function(m)
  m:run_until_call("console_wait") m:run(5) m:write_u8("job", $2) m:run(700)
end)
LUA
}

@test "gdb breaks, prints, watches, and runs back to the write" {
    for game in "${GAMES[@]}"; do
        debug "$ROMS/$game" <<'GDB'
break console_wait if ticks == 8
continue
print ticks
print score
delete
watch score
reverse-continue
backtrace
print ticks
continue
reverse-continue
delete
reverse-continue
monitor frame
GDB
        shows '\$1 = 8' '\$2 = 10' "Old value = 10.New value = 0" "#0 [^#]*award [^#]*$(at award)" \
            "#1 [^#]*main [^#]*$(at bonus)" '\$3 = 5' "Old value = 0.New value = 10" "New value = 0" \
            "No more reverse-execution history|Reached end of recorded history" "frame 0, power-on"
    done
}

@test "the last of several writes is found from far ahead" {
    for game in "${GAMES[@]}"; do
        write_test a_test.lua "$game" <<'LUA'
test("t", function(m) m:run_until_call("award", 600) m:run(150) m:call("award", 1) m:run(400) end)
LUA
        debug a_test.lua <<'GDB'
watch score
reverse-continue
monitor frame
reverse-continue
print ticks
GDB
        shows "Old value = 11.New value = 10" "call 1 after it" "Old value = 10.New value = 0" '\$1 = 5'
    done
}

@test "lines, calls and reads can be stepped over in both directions" {
    for game in "${GAMES[@]}"; do
        debug "$ROMS/$game" <<GDB
tbreak console_wait
continue
set var job = 4
tbreak $(at churn)
continue
tbreak $(at churned)
continue
print churned
reverse-next
frame
reverse-finish
print churned
next
print churned
rwatch lives
set var job = 3
continue
GDB
        shows '\$1 = 400' "#0 [^#]*$(at churn)" "do_job" '\$2 = 0' '\$3 = 400' "read watchpoint.*Value = 3" "spin"
    done
}

@test "a failed test prints the command that opens gdb at the faulting run of a hazard's instruction" {
    for game in "${GAMES[@]}"; do
        write_job_test "$game" 1
        run -1 goldframe test
        command=$(sed -n 's/^ *debug: //p' <<<"$output")
        jq -e --arg command "$command" '[.tests[].debug] == [null, $command]' goldframe-out/results.json
        run -0 bash -c "$command -- -nx -batch -ex bt -ex 'print/d cells' -ex 'print/d lives'"
        shows "hazard in frame [0-9]+: rom_write" "#0 [^#]*mark [^#]*$(at mark)" "#1 [^#]*spoil" \
            '\$1 = \{0, 1, 0, 0\}' '\$2 = 3'
    done
}

@test "a crash is opened at its instruction, nothing lies beyond it, and a write can avoid it" {
    for game in "${GAMES[@]}"; do
        write_job_test "$game" 2
        debug a_test.lua <<'GDB'
backtrace
stepi
continue
reverse-stepi
backtrace
tbreak *do_job
reverse-continue
watch ticks
reverse-continue
delete
set var job = 0
tbreak console_wait if ticks == 20
continue
print ticks
GDB
        opened="#0 [^#]*fall[^#]*#1 [^#]*crash"
        # An MSX's reset is known only once the CPU has come to address 0.
        if [ "$game" = called_msx.rom ]; then opened="#0  0x00000000 in"; fi
        shows "the game crashed in frame" "$opened" "received signal SIG" "received signal SIG" \
            '#[01] [^#]*crash \(\)' '\$1 = 20'
    done
}

@test "a hang is opened in its loop, and an assertion at its frame with the test's writes" {
    write_job_test called_md.bin 3
    debug a_test.lua <<<backtrace
    shows "hang" "#0 [^#]*spin"
    write_test a_test.lua called_gba.gba <<'LUA'
test("t", function(m) m:run(20) m:write_u16("score", 77) m:run(10) m:write_u8("lives", 9) assert(false, "meant") end)
LUA
    debug a_test.lua <<'GDB'
print score
print/d lives
monitor frame 19
print score
continue
print score
monitor view screen shot é.png
GDB
    shows "meant" "at frame 30, scanline 160" '\$1 = 77' '\$2 = 9' '\$3 = 10' "meant" '\$4 = 77' "saved screen of frame 30"
    goldframe shot "$ROMS/called_gba.gba" --frames 30 -o true.png
    cmp true.png "shot é.png"
}

@test "a golden or a budget is opened at its frame, unless the test expected it to fail" {
    write_test a_test.lua called_md.bin <<'LUA'
local function expect_failures(m)
  m:run(10)
  assert_fails(function() m:golden("expected") end, "is missing")
  m:run(10)
end
test("golden", function(m) expect_failures(m) m:golden("other") m:run(10) end)
test("assertion", function(m) expect_failures(m) m:run(5) assert(false) end)
test("budget", function(m) m:run(10) m:set("job", 4) m:profile(10):budget("churn", 1) end)
LUA
    for each in golden:20 assertion:25 budget:11; do
        debug a_test.lua -k "${each%:*}" <<<'print ticks'
        says "Opening it at frame ${each#*:},"
    done
}

@test "gdb can start goldframe, set registers and call a function" {
    for game in called_md.bin called_gba.gba; do
        run -0 gdb-multiarch -nx -batch -ex "target remote | goldframe debug $ROMS/$game --stdio" \
            -ex 'tbreak award' -ex continue -ex 'print add(300, -1)' -ex return -ex 'tbreak console_wait' \
            -ex continue -ex 'print score' -ex 'set var *(short *)main = 0' -ex 'monitor fram' -ex 'print ticks'
        shows '\$1 = 299' '\$2 = 0' "Cannot access memory" 'did you mean "frame"' '\$3 = 5'
    done
}

# packets TEXT...: each with its frame and checksum.
packets() {
    local text
    for text; do
        printf '$%s#%02x' "$text" "$(printf %s "$text" | od -An -v -tu1 | tr -s ' \n' '\n' | awk '{ sum += $1 } END { print sum % 256 }')"
    done
}

@test "malformed packets get an error, and Ctrl-C ends a run" {
    {
        packets m m0 m0, mzz,1 m100000000,1 mffffffff,2 Mff0000,2:00 Mff0000,1:zz 'Xff0000,1:}' G00 p99 P0=00 Z9,0,0 \
            Z2,ff0000,0 Z2,0,4 'vCont;x' qRcmd,6 qXfer:features:read:other:0,9 "m$(printf %020000d 0)"
        printf '$g#00$cut'
        packets qUnknown c
        printf '\003'
        packets m100,4
    } >input
    run -0 goldframe debug "$ROMS/called_md.bin" --stdio <input
    [ "$(grep -o 'E01' <<<"$output" | wc -l)" = 19 ]
    shows 'E01#a6-\+\$#00' '\$T02#' '\$53454741#'
}

@test "a port is opened only on the loopback address" {
    goldframe debug "$ROMS/called_md.bin" --port 0 >log 3>&- &
    until grep -q : log; do
        kill -0 $!
        sleep 0.1
    done
    port=$(sed 's/.*://' log)
    grep -q " 0100007F:$(printf %04X "$port") 00000000:0000 0A" /proc/net/tcp
    run -0 gdb-multiarch -nx -batch -ex "target remote 127.0.0.1:$port" -ex 'break award' -ex continue
    says "award (points=10)"
    wait $!
}

@test "paths and a test's name are no commands to gdb or to a shell" {
    odd=$'-a:é \'"$(touch ran)\nshell touch ran'
    mkdir -- "$odd"
    cp -- "$ROMS"/called_md.{bin,elf} "$odd"
    cd -- "$odd"
    echo "rom 'called_md.bin' test([[$odd]], function(m) m:run(20) m:call('spoil') end)" >a_test.lua
    run -1 goldframe test
    command=$(jq -r '.tests[0].debug' goldframe-out/results.json)
    run -0 env TMPDIR="$PWD" bash -c "$command -- -nx -batch -ex backtrace"
    shows "#0 [^#]*mark [^#]*$(at mark)"
    [ ! -e ran ]
}

@test "what cannot be debugged gets a clear error" {
    run -2 goldframe debug "$ROMS/called_md.bin" --gdb ./none
    says "cannot start gdb"
    run -2 goldframe debug "$ROMS/called_md.bin" --gdb false
    says "gdb ended before it had connected"
    run -2 env PATH=/none "$BUILD/goldframe" debug "$ROMS/called_md.bin"
    says "install gdb-multiarch"
    run -2 goldframe debug "$ROMS/called_md.bin" --stdio --port 1
    says "not both"
    write_test a_test.lua called_md.bin <<<'test("a", function() end) test("b", function() end)'
    run -2 goldframe debug a_test.lua
    says "no test fails"
}

@test "a fault in a test's call is opened inside that call" {
    for game in "${GAMES[@]}"; do
        write_test a_test.lua "$game" <<'LUA'
test("t", function(m) m:run_until_call("award", 600) m:call("award", 1) m:call("spoil") m:call("award", 2) end)
LUA
        debug a_test.lua <<'GDB'
backtrace 2
print/d cells
print origin
watch score
reverse-continue
monitor frame
GDB
        shows "call 2 after it" "#0 [^#]*$(at mark)" "#1 [^#]*spoil" '\{0, 1, 0, 0\}' '\{x = 3, y = -4\}' \
            "Old value = 11.New value = 10" "call 1 after it"
    done
}
