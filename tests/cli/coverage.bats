load common
load browser

# The sources lie elsewhere than this project, so all of them count.
covered_test() {
    mkdir -p .git
    write_test game_test.lua "$1" <<'LUA'
setup(function(m) m:run_until_call("console_wait", 600) end)
test("seven", function(m) m:write_u8("seed", 7) m:run(4) end)
test("nine", function(m) m:write_u8("seed", 9) m:run(4) end)
LUA
}

# record FILE NAME: the lines of one source file's record.
record() {
    sed -n "\\|^SF:.*/$2\$|,/^end_of_record/p" "$1"
}

line_of() {
    grep -nF -m 1 -- "$2" "$SOURCE/roms/$1" | cut -d : -f 1
}

# count_of FILE SOURCE TEXT: the count of the first line that holds the text.
count_of() {
    record "$1" "$2" | sed -n "s/^DA:$(line_of "$2" "$3"),//p"
}

# lines_in RECORDS: the text of each line of branches.c that they name.
lines_in() {
    awk -F '[:,]' 'NR == FNR { text[FNR] = $0; next } { print text[$2] }' "$SOURCE/roms/covered/branches.c" "$1"
}

run_gcov() {
    echo 'unsigned short run_branches(unsigned char); int main(void) { run_branches(7); run_branches(9); }' >host.c
    gcc -O0 --coverage -c "$SOURCE/roms/covered/branches.c" -o branches.o
    gcc --coverage host.c branches.o -o host
    ./host
    gcov --json-format --stdout branches.gcda >gcov.json
    jq -r '.files[].lines[] | "DA:\(.line_number),\(.count)"' gcov.json | sort >gcov.lines
    jq -r '.files[].functions[] | "FNDA:\(.execution_count),\(.name)"' gcov.json | sort >gcov.functions
    [ "$(wc -l <gcov.lines)" -gt 30 ]
}

# gcov also lists a label, which has no code, and leaves out the closing brace of a function that returns a value.
equals_gcov() {
    covered_test "$1"
    goldframe test --coverage all.info
    run_gcov
    record all.info branches.c | grep ^FNDA: | sort | diff - gcov.functions
    record all.info branches.c | grep ^DA: | sort >our.lines
    lines_in <(comm -13 our.lines gcov.lines) | sed '/^ *case .*:$/d; /^ *default:$/d' | diff - /dev/null
    lines_in <(comm -23 our.lines gcov.lines) | sed '/^}$/d' | diff - /dev/null
}

@test "the Mega Drive's counts equal gcov's" {
    equals_gcov covered_md.bin
}

@test "the GBA's counts equal gcov's" {
    equals_gcov covered_gba.gba
}

@test "SDCC's functions, and the lines that both list, have run where gcov's have" {
    covered_test covered_msx.rom
    mkdir -p deep/down
    cp "$SOURCE/roms/covered/branches.c" deep/down
    goldframe test --coverage all.info
    run_gcov
    record all.info branches.c | grep ^FNDA: | sort | diff - gcov.functions
    join -t , <(record all.info branches.c | grep ^DA: | sort -t , -k 1,1) <(sort -t , -k 1,1 gcov.lines) >both
    [ "$(wc -l <both)" -gt 25 ]
    # SDCC returns early without going by the closing brace.
    lines_in <(awk -F , '($2 > 0) != ($3 > 0)' both) | sed '/^}$/d' | diff - /dev/null
    grep -x "SF:$(pwd -P)/deep/down/branches.c" all.info
}

@test "inlined functions, and the lines that call them, are covered" {
    covered_test covered_inlined_gba.gba
    run -0 goldframe test --coverage all.info
    says "never reached: never_called"
    record all.info branches.c | grep -x 'FNDA:2,walk'
    [ "$(count_of all.info covered/branches.c 'walk(seed);')" = 2 ]
    [ "$(count_of all.info covered/branches.c 'add(value);')" = 0 ]
}

@test "wait loops and interrupts are covered, and what only a look ahead runs is not" {
    covered_test covered_gba.gba
    goldframe test --coverage all.info
    [ "$(count_of all.info marked/console.c 'REG_VCOUNT != FIRST')" -gt 0 ]
    write_test game_test.lua covered_md.bin <<'LUA'
test("runs", function(m) m:run_until_call("console_wait", 600) m:run(10) m:write_u8("seed", 255) end)
LUA
    goldframe test --coverage all.info
    [[ $(count_of all.info megadrive/runtime/start.S 'addq.w #1, vblank_count') =~ ^1[012]$ ]]
    grep -x 'FNDA:0,never_called' all.info
}

@test "the turns of an assembly routine's loops are not calls of it" {
    mkdir .git
    write_test game_test.lua routines_msx.rom <<<'test("runs", function(m) m:run_until_call("draw") end)'
    goldframe test --coverage all.info
    grep -x 'FNDA:1,clear' all.info
}

@test "shards join to the lines of one run, and merge holds the minimum" {
    covered_test covered_md.bin
    goldframe test --coverage whole.info
    goldframe test --shard 1/2 --out one --coverage one.info
    goldframe test --shard 2/2 --out two --coverage two.info
    run -1 goldframe merge one two --coverage joined.info --coverage-min 99.5%
    says "and --coverage-min is 99.5%"
    diff <(record whole.info branches.c) <(record joined.info branches.c)
    run -1 diff <(record one.info branches.c) <(record joined.info branches.c)

    run -2 goldframe test --shard 1/2 --coverage-min 10
    says "--coverage-min to merge"
    goldframe test --shard 2/2 --out two
    run -2 goldframe merge one two --coverage-min 10
    says "not every shard measured coverage"
    run -0 goldframe merge one two
    never_says coverage:
}

@test "the minimum is that of the chosen sources" {
    covered_test covered_md.bin
    goldframe test --coverage all.info --coverage-source "$SOURCE/roms/covered/branches.c"
    [ "$(grep -c ^SF: all.info)" = 1 ]
    percent=$(awk -F : '/^LF/ { all = $2 } /^LH/ { print int(100 * $2 / all) }' all.info)
    run -0 goldframe test --coverage-min "$percent" --coverage-source "$SOURCE/roms/covered/branches.c"
    run -1 goldframe test --coverage-min $((percent + 1)) --coverage-source "$SOURCE/roms/covered/branches.c"
    run -2 goldframe test --coverage-min 10 --coverage-source nowhere
    says "no ROM that ran has lines from there"
    for wrong in 101 -1 nan ten 5%%; do
        run -2 goldframe test --coverage-min "$wrong"
        says "takes a percentage"
    done
    run -2 goldframe test --coverage game_test.lua
    grep -q seven game_test.lua
}

@test "a ROM that was built in another folder covers this project's files, and not its SDK's" {
    mkdir -p "my gäme/.git" "my gäme/src" built/src sdk
    cd "my gäme"
    cp "$SOURCE"/roms/covered/branches.[ch] src
    echo '#include "branches.h"
          void sdk_wait(void);
          int main(void) { for (;;) { run_branches(7); sdk_wait(); } }' >src/main.c
    cp src/* ../built/src
    echo 'void sdk_wait(void) { while (*(volatile short *)0x4000006 != 160) {} while (*(volatile short *)0x4000006 == 160) {} }' >../sdk/branches.c
    (cd ../built && arm-none-eabi-gcc -mcpu=arm7tdmi -mthumb -g -nostdlib -T "$SOURCE/roms/gba/runtime/cartridge.ld" \
        -Wl,--no-warn-rwx-segments -I "$SOURCE/src/gba" "$SOURCE/roms/gba/runtime/start.S" src/*.c ../sdk/branches.c -lgcc -o "../my gäme/game.elf")
    rm -r ../built ../sdk
    printf 'rom "game.elf"\ntest("runs", function(m) m:run(20) end)\n' >game_test.lua
    run -0 goldframe test --coverage all.info
    says "  src/branches.c: "
    diff <(grep ^SF: all.info) <(printf 'SF:%s\n' "$(pwd -P)"/src/{branches,main}.c)
    genhtml --quiet all.info -o pages
    grep -rq weight_of pages
}

@test "without lines it lists functions, and without symbols it cannot run" {
    mkdir .git
    cp "$ROMS/covered_md.bin" game.bin
    printf 'rom "game.bin"\ntest("runs", function(m) m:run(30) end)\n' >game_test.lua
    run -2 goldframe test --coverage all.info
    says "coverage needs symbols"
    m68k-linux-gnu-objcopy --strip-debug "$ROMS/covered_md.elf" game.elf
    run -1 goldframe test --coverage all.info --coverage-min 100
    says "functions ("
    grep -x 'FNDA:1,main' all.info
    grep -x 'FNDA:0,run_branches' all.info
}

@test "the report shows each file's lines" {
    covered_test covered_md.bin
    goldframe test --coverage all.info
    in_browsers goldframe-out/report.html <<'JS'
one("#coverage").click();
fits();
all(".files .link").find((link) => link.textContent.endsWith("branches.c")).click();
check(all("tr.missed").some((row) => row.textContent.includes("return 7;")), "a missed line is not marked");
check(all("tr.ran").some((row) => row.textContent.endsWith("2    walk(seed);")), "a line lacks its count");
shows("main", "never reached: never_called");
fits();
await press("x");
await press("j");
shows("main h2", "seven");
JS
}

@test "explore says which functions it never reached" {
    mkdir .git
    run -0 goldframe explore "$ROMS/covered_md.bin" --runs 2 --frames 60 --from 30
    says "never reached: "
    says never_called
    never_says console_start
    never_says console_wait
}
