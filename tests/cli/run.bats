load common

# patched ROM FROM TO: a copy, with the same symbols, in which one text has replaced another.
patched() {
    local at
    cp "$ROMS/${1%.*}".* .
    at=$(grep -abo -m 1 -- "$2" "$1" | cut -d : -f 1)
    printf '%s\0' "$3" | dd of="$1" bs=1 seek="$at" conv=notrunc status=none
    # An ELF holds the bytes too, and would be that of another build.
    if [ -f "${1%.*}.elf" ]; then
        at=$(grep -abo -m 1 -- "$2" "${1%.*}.elf" | cut -d : -f 1)
        printf '%s\0' "$3" | dd of="${1%.*}.elf" bs=1 seek="$at" conv=notrunc status=none
    fi
}

planted() {
    patched "$1" plant=0 "plant=$2"
}

# talks LINE...: makes talker_gba.gba follow that script.
talks() {
    patched talker_gba.gba SCRIPT-GOES-HERE "$(printf '%s\n' "$@" '#')"$'\n'
}

junit() {
    xmllint --xpath "$1" goldframe-out/junit.xml
}

header_works_on() {
    run -0 goldframe run "$ROMS/$1"
    says "3 passed, 0 failed"
    [ "$(junit 'string(//testcase[2]/@name)')" = 'health <can> be "negative"' ]
    [[ $(junit 'string(//testcase[2]/@file)') == */self_test/main.c ]]

    planted "$1" 1
    run -1 goldframe run "$1"
    says "95 : 100) == -10: got -5, and expected -10"
    says ": health == -10"
    says "2 passed, 1 failed"

    planted "$1" 2
    run -1 goldframe run "$1"
    [[ $(junit 'string(//testcase[3]/failure)') == *"rom_write"*"in write_to_rom (main.c:"* ]]
    run -0 goldframe run "$1" --allow-hazard rom_write
}

@test "the header's tests run on the Mega Drive" {
    header_works_on self_test_md.bin
}

@test "the header's tests run on the GBA" {
    header_works_on self_test_gba.gba
}

@test "the header's tests run on the MSX" {
    header_works_on self_test_msx.rom
}

@test "a ROM that never ends fails, and so does one with no test, but not a hazard after the end" {
    planted self_test_md.bin 3
    run -1 goldframe run self_test_md.bin --frames 100
    says "no verdict in 100 frames"
    planted self_test_md.bin 4
    run -1 goldframe run self_test_md.bin
    says "TESTS_DONE came before any TEST"
    planted self_test_md.bin 5
    run -0 goldframe run self_test_md.bin
}

@test "CHECK_EQUAL refuses what it would cut short" {
    for value in 1 1.5 1LL '"text"'; do
        echo "void f(void) { CHECK_EQUAL($value, 1); }" >one.c
        run arm-none-eabi-gcc -fsyntax-only -include "$SOURCE/src/markers/goldframe_test.h" one.c
        [ "$status" = "$([ "$value" = 1 ] && echo 0 || echo 1)" ]
    done
}

@test "the log comes whole, with its levels, and texts give the verdict" {
    long=$(printf 'x%.0s' {1..255})!
    talks 1one 2two "3$long" w 4$'\e[2J' '3all <good>' z
    run -0 goldframe run talker_gba.gba --pass 'l <good'
    says $'[error] one\n[warning] two\n[info] '"$long"$'\n[debug] \\x1B[2J'
    says "1 passed, 0 failed"
    run -1 goldframe run talker_gba.gba --pass good --fail nothing --fail two
    says "the log has a text of --fail: two"
    run -1 goldframe run talker_gba.gba --pass good --fail all
    run -1 goldframe run talker_gba.gba --pass never
    says "a division by zero"
}

@test "a crash beats a verdict that follows it in the same frame" {
    talks z 3good
    run -1 goldframe run talker_gba.gba --pass good
    says "a division by zero"
}

@test "a ROM with no framework is told what to give, and leaves no earlier pass" {
    goldframe run "$ROMS/self_test_gba.gba"
    talks 3hello h0
    run -1 goldframe run talker_gba.gba --frames 20
    says "give --pass TEXT"
    [ "$(junit 'string(/testsuites/@failures)')" = 1 ]
    run -2 goldframe run missing.gba
    [ ! -e goldframe-out/junit.xml ]
}

@test "-S and -R end the run at a BIOS call" {
    talks w h0
    run -0 goldframe run talker_gba.gba -S 0x27 -R r0
    talks w h7
    run -1 goldframe run talker_gba.gba -S 39 -R R0
    says "the result 7, in r0 at SWI 0x27"
    run -0 goldframe run talker_gba.gba -S 0x27 -R r1
    run -0 goldframe run talker_gba.gba -S 0x27
    run -1 goldframe run talker_gba.gba -R r0 --frames 20
    talks r
    run -0 goldframe run talker_gba.gba -S 0
    run -2 goldframe run talker_gba.gba -R r99
    run -2 goldframe run talker_gba.gba -S 256
    run -2 goldframe run "$ROMS/self_test_md.bin" -S 3
}

AGB_END='3Tests finished successfully'

@test "agb: each test is a case, and a panic fails the one that it ends" {
    talks '3Running 2 tests' 3game::one... m '3loading...' m '3[ok]' 3game::two... m m '3[ok]' "$AGB_END"
    run -0 goldframe run talker_gba.gba
    [ "$(junit 'string(//testcase[2]/@name)')" = game::two ]
    says "2 passed, 0 failed"
    talks 3game::one... '3[ok]' 3game::two... '1[failed]' w '0panicked at src/main.rs:5' "#$AGB_END"
    run -1 goldframe run talker_gba.gba
    says "[fatal] panicked at src/main.rs:5"
    [[ $(junit 'string(//testcase[2]/failure)') == *"src/main.rs:5"* ]]
    says "1 passed, 1 failed"
}

@test "agb: a test's picture is compared, and a ROM writes no file" {
    talks 3shows... c w w 3image:gfx/red.png w '3[ok]' "$AGB_END"
    run -1 goldframe run talker_gba.gba
    [ ! -e gfx ]
    mkdir gfx
    cp goldframe-out/failures/run/*.actual.png gfx/red.png
    run -0 goldframe run talker_gba.gba
    convert -size 240x160 'xc:#F80000' gfx/red.png
    run -0 goldframe run talker_gba.gba
    convert gfx/red.png -fill blue -draw 'point 5,5' gfx/red.png
    run -1 goldframe run talker_gba.gba
    says "differs from gfx/red.png in 1 pixel"
}

GBA_TEST='#note: test did not panic as expected'

@test "gba_test: its read of unwritten RAM is no hazard, as it is for others" {
    talks u w w h0
    run -1 goldframe run talker_gba.gba -S 0x27
    says uninitialised_read
    talks "$GBA_TEST" u w w h0
    run -0 goldframe run talker_gba.gba
}

@test "gba_test: resets part its tests, and a BIOS call gives its verdict" {
    talks "$GBA_TEST" '3running test: a' '3test passed' r '3running test: b' '3test ignored' r h0
    run -0 goldframe run talker_gba.gba
    says $'1 skipped\n1 passed, 0 failed'
    talks "$GBA_TEST" '3running test: a' '3test failed' r '3running test: b' '3test passed' r h1
    run -1 goldframe run talker_gba.gba
    says "1 passed, 1 failed"
    talks "$GBA_TEST" '3running test: a' r h0
    run -1 goldframe run talker_gba.gba
    says "did not reach its end"
    talks "$GBA_TEST" r h1
    run -1 goldframe run talker_gba.gba
    says "the result 1"
}
