# --core, --option, --battery and --symbols, on the command line and in a test's `rom` line.
load common

ODD=$BUILD/odd_libretro.so

colour_of() { convert "$1" -format '%[hex:p{0,0}]' info:; }

@test "a core is found by a bare name, by a path with spaces, and beside the test that names it" {
    printf '\1\2' >game.odd
    mkdir -p "My Cores é" tests
    cp "$ODD" .
    cp "$ODD" "My Cores é/odd.so"
    goldframe shot game.odd --core odd_libretro.so --frames 1 -o bare.png
    goldframe shot game.odd --core="My Cores é/odd.so" --frames 1 -o spaces.png
    [ "$(colour_of bare.png) $(colour_of spaces.png)" = "00FF00 00FF00" ]
    echo 'rom("../game.odd", { core = "../My Cores é/odd.so" })
        test("t", function(m) assert_equal(m.emulator, "Odd") end)' >tests/a_test.lua
    goldframe test
}

@test "a core that is missing, no core, or another console's says so" {
    local shot=(goldframe shot "$ROMS/crash_md.bin" --frames 1 -o none.png)
    run -2 "${shot[@]}" --core gone.so
    says "no core at gone.so"
    run -2 "${shot[@]}" --core "$ROMS/crash_md.bin"
    says "give a libretro core that was built for this system"
    run -2 "${shot[@]}" --core "$BUILD/libgoldframe.so"
    says "is not a libretro core"
    run -2 "${shot[@]}" --core "$ODD" --emulator gpgx
    says "name only the core or only the emulator"
    [ ! -e none.png ]
}

@test "--option reaches the core, wins over the test's own, and is checked" {
    printf '\1\2' >game.odd
    local shot=(goldframe shot game.odd --core "$ODD" --frames 1 -o shot.png)
    "${shot[@]}" --option odd_colour=red --option=odd_colour=blue
    [ "$(colour_of shot.png)" = 0000FF ]
    run -2 "${shot[@]}" --option odd_color=red
    says 'did you mean "odd_colour"?'
    run -2 "${shot[@]}" --option odd_colour=pink
    says "(there are: red, green, blue)"
    run -2 "${shot[@]}" --option odd_colour
    says "--option takes KEY=VALUE"

    echo "rom('game.odd', { core = [[$ODD]], options = { odd_colour = 'red' } })
        test('t', function(m) m:run(1) print(('%06X'):format(m:view():pixel(0, 0))) end)" >a_test.lua
    run -0 goldframe test
    says FF0000
    run -0 goldframe test --option odd_colour=blue
    says 0000FF
}

@test "an option of goldframe's own takes a Lua number, and the command line wins there too" {
    echo "rom([[$ROMS/puppet_md.bin]], { options = { pad_buttons = 3 } })
        test('t', function(m) m:hold('x') m:run(30) print('pad ' .. m:u16('pads')) end)" >a_test.lua
    run -0 goldframe test
    says "pad 0"
    run -0 goldframe test --option pad_buttons=6
    never_says "pad 0"
}

@test "a battery save that one test wrote starts another, and is never written to" {
    mkdir saves
    write_test a_test.lua crash_gba.gba <<'LUA'
test("saves", function(m)
  m:run(9) m:press("left", 12) m:press("select")
  io.open("saves/Slot é.SAV", "wb"):write(m:battery()):close()
end)
LUA
    goldframe test a_test.lua
    cp "saves/Slot é.SAV" before
    cat >saves/b_test.lua <<LUA
rom([[$ROMS/crash_gba.gba]], { battery = "Slot é.SAV" })
test("loads", function(m) m:run(9) assert_equal(m:s16("player_x"), 100) m:press("left") m:press("select") end)
LUA
    goldframe test saves
    goldframe shot "$ROMS/crash_gba.gba" --frames 9 -o blank.png
    goldframe shot "$ROMS/crash_gba.gba" --frames 9 -o saved.png --battery "saves/Slot é.SAV"
    run -1 cmp blank.png saved.png
    cmp before "saves/Slot é.SAV"
    [ "$(find . -iname '*.sav' -o -name '*.srm' | wc -l)" = 1 ]
}

@test "a battery save that is missing, or cannot be this game's, is refused" {
    run -2 goldframe shot "$ROMS/crash_gba.gba" --frames 1 -o none.png --battery gone.sav
    says "gone.sav: no such file"
    head -c 1000000 /dev/zero >large.sav
    for rom in crash_gba.gba crash_md.bin crash_msx.rom; do
        run -2 goldframe shot "$ROMS/$rom" --frames 1 -o none.png --battery large.sav
        says battery
    done
}

@test "a symbol file reads the same however its lines end" {
    m68k-linux-gnu-nm -n "$ROMS/crash_md.elf" >plain.txt
    sizes() { goldframe size "$ROMS/crash_md.bin" --symbols "$1"; }
    sizes plain.txt | grep -q move_player
    { printf '\xEF\xBB\xBF' && sed 's/$/\r\n\r/' plain.txt; } >Windows.TXT
    tr '\n' '\r' <plain.txt >mac.txt
    [ "$(sizes Windows.TXT)" = "$(sizes plain.txt)" ]
    [ "$(sizes mac.txt)" = "$(sizes plain.txt)" ]
    iconv -t UTF-16 plain.txt >powershell.txt
    run -2 sizes powershell.txt
    says "in UTF-8"
}
