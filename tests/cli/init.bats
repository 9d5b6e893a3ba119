load common

setup() {
    mkdir -p "$BATS_TEST_TMPDIR/.git"
    cd "$BATS_TEST_TMPDIR" || return
}

# is_picture_of ROM FRAME FILE
is_picture_of() {
    goldframe shot "$ROMS/$1" --frames "$2" -o "$BATS_TEST_TMPDIR/shot.png"
    compare -metric AE "$BATS_TEST_TMPDIR/shot.png" "$3" null:
}

@test "init gives a picture, input that moves something, and a budget, on each console" {
    for rom in crash_md.bin crash_gba.gba crash_msx.rom; do
        name=${rom%.*}
        run -0 goldframe init "$ROMS/$rom"
        says "with symbols from"
        # These stand still once they have started, so this is the game's picture and no logo.
        is_picture_of "$rom" 600 "golden/$name/shows its first picture/screen.png"
        run -1 is_picture_of "$rom" 600 "golden/$name/answers to the controls/"2_*.png
        grep 'p:budget("frame", "[0-9]*%")' "tests/${name}_test.lua"
    done
    run -0 goldframe test
    says "9 passed, 0 failed"
    cmp tests/goldframe.d.lua "$SOURCE/harness/script/bindings/goldframe.d.lua"
}

@test "the test fails when the game changes, or gets slower" {
    goldframe init "$ROMS/crash_md.bin"
    run -1 goldframe test --rom "$ROMS/faults_md.bin" -k "first picture"
    sed -i 's/m:hold(".*")/m:hold("up+a")/' tests/crash_md_test.lua
    run -1 goldframe test -k budget
    says "budget exceeded"
}

# ends_in_scene NUMBER FILE: the last setup of a test of quest.gba leads to that scene.
ends_in_scene() {
    echo "test('scene', function(m) assert_equal(m:u8('scene'), $1) end)" >>"$2"
    goldframe test -k scene
}

@test "init passes a splash, a title, a menu and a countdown, and stops in play, unpaused" {
    run -0 goldframe init "$ROMS/quest.gba"
    says "Reached play in frame"
    [ "$(grep -c 'm:hold("start")' tests/quest_test.lua)" = 2 ]
    ends_in_scene 5 tests/quest_test.lua
}

@test "init says so when it finds no play" {
    run -0 goldframe init "$ROMS/quest_locked.gba"
    says "Found no sure play"
    grep -e '^-- Found no sure play' tests/quest_locked_test.lua
    ends_in_scene 2 tests/quest_locked_test.lua
    run -0 goldframe init "$ROMS/scale_md.bin"
    says "Found no play"
}

@test "the goldens outlast a rebuild that loads for longer, as they would not in frames" {
    goldframe init "$ROMS/quest.gba"
    run -0 goldframe test --rom "$ROMS/quest_long_load.gba"
    says "3 passed"
    sed -i 's/m:run_until_call(.*//' tests/quest_test.lua
    run -1 goldframe test --rom "$ROMS/quest_long_load.gba"
}

@test "with no symbols, they outlast longer loading that does not wait" {
    cp "$ROMS/quest.gba" game.gba
    run -0 goldframe init game.gba
    says "with no symbols"
    cp "$ROMS/quest_slow_load.gba" game.gba
    run -0 goldframe test
    says "3 passed"
    sed -i 's/m:tick(/m:run(/' tests/game_test.lua
    run -1 goldframe test
    says "0 passed"
}

@test "the budget fails a game that halves its rate, by waiting or by working" {
    goldframe init "$ROMS/quest.gba"
    run -1 goldframe test -k budget --rom "$ROMS/quest_two_waits.gba"
    says "ticks a second"
    goldframe init "$ROMS/quest_heavy.gba"
    run -1 goldframe test tests/quest_heavy_test.lua -k budget --rom "$ROMS/quest_heavier.gba"
    says "ticks a second"
}

@test "a game that lags gets a budget that it can meet" {
    goldframe init "$ROMS/voxel_hires.gba"
    grep -E 'p:budget\("(tick_rate|picture_rate)"' tests/voxel_hires_test.lua
    goldframe test
}

@test "init overwrites nothing" {
    mkdir -p tests .github/workflows golden/taken
    echo mine | tee tests/goldframe.d.lua .github/workflows/goldframe.yml tests/old_test.lua
    run -2 goldframe init "$ROMS/scroll.bin" -o tests/old_test.lua
    says "tests/old_test.lua exists"
    run -2 goldframe init "$ROMS/scroll.bin" -o tests/taken_test.lua
    says "golden/taken exists"
    run -2 goldframe init "$ROMS/scroll.bin" -o tests/first.lua
    says "would not find it"
    run -0 goldframe init "$ROMS/scroll.bin" --ci
    says "Kept your .github/workflows/goldframe.yml"
    [ "$(sort -u tests/goldframe.d.lua .github/workflows/goldframe.yml tests/old_test.lua)" = mine ]
    [ ! -e goldframe-out ]
}

@test "a path stays text in the test and in the workflow" {
    folder=$'my "é" ]] \\ @BOOT@ ${{ secrets.X }}: #\nos.exit()'
    mkdir "$folder"
    cp "$ROMS/scroll.bin" "$folder/rom.bin"
    goldframe init "$PWD/$folder/rom.bin"
    grep '^rom "../my ' tests/game_test.lua
    goldframe init "$folder/rom.bin" --ci
    goldframe test tests/game_test.lua
    value=$(sed -n 's/^ *ROM: //p' .github/workflows/goldframe.yml | jq -r .)
    [ "${value/\$\{\{ \'\$\' \}\}/\$}" = "$folder/rom.bin" ]
    run -1 grep -F "\${{ secrets" .github/workflows/goldframe.yml
}

@test "the options that init was given go into the test" {
    goldframe init "$ROMS/scroll.bin" --region pal --input down@20-40 -o walk_test.lua
    grep -xF "rom(\"$ROMS/scroll.bin\", { region = \"pal\" })" walk_test.lua
    grep -F 'm:hold("down")' walk_test.lua
    goldframe test
}

@test "a game of one flat colour gets a test, with the button that changes it" {
    # ARM: turn the display on, then for ever copy the keys, which are 0x3FF at rest, to the backdrop's colour.
    {
        printf '\x2e\x00\x00\xea' && head -c 174 /dev/zero && printf '\x96' && head -c 13 /dev/zero
        printf '\x01\x03\xa0\xe3\x05\x14\xa0\xe3\xb0\x00\xc0\xe1'
        printf '\x30\x21\x90\xe5\xb0\x20\xc1\xe1\xfc\xff\xff\xea'
    } >flat.gba
    run -0 goldframe init flat.gba
    grep -F 'm:golden("2_' tests/flat_test.lua
}

@test "a game that crashes, or shows nothing of its own, gets no test" {
    run -1 goldframe init "$ROMS/crash_md.bin" --input down+b@20
    says "illegal instruction"
    { printf '\x00\xff\xfe\x00\x00\x00\x02\x00' && head -c 504 /dev/zero && printf '\x4e\x71\x60\xfe'; } >blank.md
    run -1 goldframe init blank.md --emulator gpgx
    says "no lasting picture"
    # This cartridge only spins, and so leaves the BIOS's picture up.
    { printf 'AB\x10\x40' && head -c 12 /dev/zero && printf '\xfb\x18\xfe' && head -c 16365 /dev/zero; } >spin.rom
    run -1 goldframe init spin.rom
    says "no lasting picture"
    [ ! -e tests ]
}
