# shellcheck disable=SC2154 # bats sets $output
load common

# ends_in ROM SCENE...: a test for each scene of roms/hangs/main.c, by its number, that ends 3 frames into it.
ends_in() {
    write_test a_test.lua "$1" <<LUA
setup(function(m) m:run_until(function() return m:u16("ticks") == 20 and m:u8("scene") == 0 end, 600) end)
for scene in ("${*:2}"):gmatch("%d+") do
  test("scene " .. scene, function(m) m:write_u8("scene", tonumber(scene)) m:run(3) end)
end
LUA
}

@test "a test that ends inside a hang fails, and one that ends in a look-alike passes" {
    for rom in hangs_md.bin hangs_gba.gba hangs_msx.rom; do
        ends_in $rom 2 10 12
        run -1 goldframe test
        says "FAIL  a: scene 2"
        says "hang, a wait that nothing ends, in wait_for_flag"
        says "2 passed, 1 failed"
    done
}

@test "a test that fails for a hang's sake names the hang, on openMSX too" {
    write_test a_test.lua hangs_msx.rom <<'LUA'
test("t", function(m)
  m:run_until(function() return m:u16("ticks") == 20 and m:u8("scene") == 0 end, 600)
  m:write_u8("scene", 2)
  m:run(600)
  assert(m:u16("ticks") > 600)
end)
LUA
    run -1 goldframe test
    says "hang, a wait that nothing ends, in wait_for_flag"
}

@test "a for (;;) that was inlined into main is no ending" {
    for rom in hangs_md.bin hangs_gba.gba; do
        ends_in $rom 20
        run -1 goldframe test
        says "hang, an endless loop"
    done
}

@test "a main loop whose ticks take many frames is no hang, behind a still picture" {
    write_test a_test.lua marked_md.bin <<'LUA'
setup(function(m) m:run_until(function() return m:u16("ticks") == 5 and m:u16("turns") == 20 end, 600) end)
for _, turns in ipairs({ 30000, 60000 }) do
  test(turns .. " turns", function(m) m:write_u16("turns", turns) m:run(2) end)
end
LUA
    run -0 goldframe test
}

@test "a test that ends just before a hang passes" {
    write_test a_test.lua hangs_md.bin <<'LUA'
test("t", function(m) m:run(30) m:write_u8("scene", 2) end)
LUA
    run -0 goldframe test
}

@test "a hang is found with no symbols, and an ending is still none" {
    for rom in hangs_md.bin hangs_gba.gba; do
        cp "$ROMS/$rom" "bare.${rom#*.}"
        scene=$(nm "$ROMS/${rom%.*}.elf" | awk '$3 == "scene" { print "0x" substr($1, 2) }')
        cat >a_test.lua <<LUA
rom "bare.${rom#*.}"
for name, scene in pairs({ gives_up = 7, ending = 10, ticking_ending = 11, still_game = 17, door_in_main = 19,
                           then_shows_end = 21, then_idles = 22, then_gives_up = 23 }) do
  test(name, function(m) m:run(30) m:write_u8($scene & 0xFFFFFFF, scene) m:run(3) end)
end
LUA
        run -1 goldframe test
        says "FAIL  a: gives_up"
        says "crashed in frame 31: hang, an endless loop"
        says "FAIL  a: door_in_main"
        says "FAIL  a: then_gives_up"
        says "5 passed, 3 failed"
    done
}

@test "a program that never ticked may stop as it likes" {
    run -0 goldframe shot "$ROMS/ending_msx.rom" --frames 300 --input a@100 -o shot.png
}

# shellcheck disable=SC2030
@test "the figures of a frozen game are not stored, even where the hang is allowed" {
    write_test a_test.lua hangs_gba.gba <<'LUA'
test("t", function(m)
  m:allow_crash("hang")
  m:run(30)
  m:write_u8("scene", 1)
  m:run(2)
  m:profile(10):golden("timing")
end)
LUA
    run -1 goldframe test --update
    says "the game never woke in frames 33 to 42"
    [ ! -e golden ]
}

# finds_hang ROM FRAMES
# shellcheck disable=SC2031 # `run` sets the output
finds_hang() {
    run -1 goldframe explore "$ROMS/$1" --frames "$2" --runs 8 --buttons up+a -o found.replay
    says "hang, a wait that nothing ends, in wait_for_flag"
    local hang
    hang=$(grep -m1 "the game crashed" <<<"$output")
    [ "$(sed -n 's/@.*//p' found.replay)" = up+a ]
    run -1 goldframe shot "$ROMS/$1" --frames "$2" --replay found.replay -o none.png
    says "$hang"
}

@test "explore finds and shrinks a planted hang on the Mega Drive" {
    finds_hang hangs_md.bin 60
}

@test "explore finds and shrinks one on the GBA" {
    finds_hang hangs_gba.gba 60
}

@test "explore finds and shrinks one on the MSX" {
    finds_hang hangs_msx.rom 290
}

@test "blueMSX finds the same hangs, and no others" {
    [ -n "${BLUEMSX_CORE:-}" ] || skip "BLUEMSX_CORE names no core"
    run -0 goldframe test "$SOURCE/tests/roms/hangs_test.lua" -k "MSX: " --core "$BLUEMSX_CORE"
}

@test "a main loop that goes on in another copy of its wait is no hang, with lines or without" {
    cp "$ROMS/scroller_rig.bin" bare.bin
    moving=0x$(m68k-linux-gnu-nm "$ROMS/scroller_rig.elf" | sed -n 's/ . moving$//p')
    echo "test('switches', function(m) m:run(60) m:write_u16('$moving', 1) m:run(20) end)" >rig_test.lua
    goldframe test --rom "$ROMS/scroller_rig.bin"
    goldframe test --rom bare.bin
}
