#!/usr/bin/env bats
# The MSX's emulators as the command uses them.
load common

# write_cartridge FILE CODE: 8 KB, with the code at 0x4010. Its bytes are written as in \xFB.
write_cartridge() {
    printf 'AB\x10\x40' >"$1"
    truncate -s 16 "$1"
    printf '%b' "$2" >>"$1"
    truncate -s 8K "$1"
}

# Sets `child` to the openMSX that the command has started, through its watched child.
await_openmsx() {
    for _ in $(seq 600); do
        watched=$(pgrep -d , -P "$1") && child=$(pgrep -P "$watched" -x openmsx) && return
        sleep 0.1
    done
    kill "$1"
    return 1
}

has_ended() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

@test "openMSX dies with a killed goldframe, and leaves no file" {
    mkdir home tmp
    HOME=$PWD/home TMPDIR=$PWD/tmp goldframe shot "$ROMS/crash_msx.rom" --frames 2000000 -o never.png 3>&- &
    parent=$!
    await_openmsx $parent
    kill -9 $parent
    for _ in $(seq 600); do
        has_ended "$child" && break
        sleep 0.1
    done
    has_ended "$child"
    [ -z "$(find home tmp -mindepth 1)" ]
}

@test "a user's own openMSX scripts do not reach a run, and a ROM's name stays text" {
    mkdir -p home/.openMSX/share/scripts
    echo exit >home/.openMSX/share/scripts/leave.tcl
    goldframe shot "$ROMS/crash_msx.rom" --frames 250 -o plain.png
    name="} [exit] \$x <é>.ROM"
    cp "$ROMS/crash_msx.rom" "$name"
    HOME=$PWD/home OPENMSX_USER_DATA=$PWD/home/.openMSX/share goldframe shot "$name" --frames 250 -o odd.png
    cmp plain.png odd.png
}

@test "a missing openMSX says how to get it" {
    run -2 env PATH=/nowhere "$BUILD/goldframe" shot "$ROMS/crash_msx.rom" --frames 1 -o shot.png
    says "install Debian's openmsx and cbios"
}

@test "a disk boots on a machine that the user names" {
    head -c 16384 "$ROMS/drive_msx.rom" >drive.rom
    drive='<secondary slot="3"><WD2793 id="Drive"><connectionstyle>Philips</connectionstyle><drives>1</drives>'
    drive+="<mem base=\"0x4000\" size=\"0x4000\"/><rom><filename>$PWD/drive.rom</filename></rom>"
    drive+='</WD2793></secondary>'
    sed "s|<primary slot=\"3\">|&$drive|; s|<filename>cbios|<filename>/usr/share/cbios/cbios|" \
        /usr/share/openmsx/machines/C-BIOS_MSX2_JP.xml >"my machine.xml"
    # A 720 KB disk's parameters, and at 0x1E: ld a, 42; ld (0xD000), a; jr $
    printf '\xEB\xFE\x90GOLDFRAM\0\x02\x02\x01\0\x02\x70\0\xA0\x05\xF9\x03\0\x09\0\x02\0\0\0' >game.dsk
    printf '\x3E\x2A\x32\0\xD0\x18\xFE' >>game.dsk
    truncate -s 720K game.dsk
    cat >disk_test.lua <<'LUA'
rom("game.dsk", { options = { machine = "my machine.xml" } })
setup(function(m) m:run(10) end)
test("boots", function(m) m:run_until(function() return m:u8(0xD000) == 42 end, 900) end)
LUA
    goldframe test disk_test.lua
}

@test "a program, a BASIC listing and a tape are told from a ROM" {
    printf '\x0E\x09\xC9' >GAME.COM
    echo '10 PRINT "HI"' >game.bas
    printf '\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74' >game.tape
    run -2 goldframe shot GAME.COM --frames 1 -o shot.png
    says "MSX-DOS program"
    says "AUTOEXEC.BAT"
    run -2 goldframe shot game.bas --frames 1 -o shot.png
    says "AUTOEXEC.BAS"
    run -2 goldframe shot game.tape --frames 1 -o shot.png
    says "cassette"
}

@test "a cartridge signed for a NEO mapper runs, or names the openMSX that it needs" {
    { head -c 16 "$ROMS/chips_msx.rom" && printf ROM_NEO8; } >neo.rom
    printf '\x18\x40' | dd of=neo.rom bs=1 seek=2 conv=notrunc status=none
    printf '\xFB\x76\x18\xFC' >>neo.rom
    truncate -s 1M neo.rom
    run goldframe shot neo.rom --frames 300 -o shot.png
    if [[ $(openmsx -v) == "openMSX 1"* ]]; then
        says "NEO-8, which needs openMSX 20"
    else
        [ "$status" = 0 ]
    fi
}

@test "a share of a frame follows the rate to which the game switches" {
    # It clears the VDP's bit for 50 Hz, and then counts for some 51,000 cycles after each halt.
    write_cartridge fast.rom '\xF3\xAF\xD3\x99\x3E\x89\xD3\x99\xFB\x76\x01\xA4\x06\x0B\x78\xB1\x20\xFB\x18\xF4'
    run -1 goldframe profile fast.rom --region pal --from 301 --frames 305 --budget 80% --json out.json
    says "(budget 47,788, 80.0%)"
    [ "$(jq .frame_cycles out.json)" = 59736 ]
}

@test "a jump into BASIC says that it needs a real BIOS" {
    # It copies code to RAM, which puts the BIOS's slot in the second page and jumps there.
    write_cartridge basic.rom '\x21\x1E\x40\x11\x00\xC0\x01\x09\x00\xED\xB0\xC3\x00\xC0\xDB\xA8\xE6\xF0\xD3\xA8\xC3\x00\x5E'
    run -1 goldframe shot basic.rom --frames 300 -o shot.png
    says 'set the option "machine"'
}

@test "a bad register bit in a game that polls the chip is reported, and allowed, at its write" {
    cat >late_test.lua <<LUA
rom "$ROMS/hazards_msx.rom"
test("late", function(m)
  m:run(300)
  m:write_u16("plant", m:address("enable_light_pen_late"))
  m:run(20)
end)
LUA
    run -1 goldframe test late_test.lua
    says "backtrace: enable_light_pen"
    [[ $output != *"before this point"* ]]
    sed -i 's/m:run(300)/m:allow_hazard("bad_register", "enable_light_pen") &/' late_test.lua
    run -0 goldframe test late_test.lua
    says "1 hazard allowed"
}

@test "the symbols in MSXgl's out folder win over stale ones beside the ROM" {
    mkdir -p out emul/rom
    cp "$ROMS/crash_msx.rom" out/game.rom
    cp "$ROMS/crash_msx.noi" out/game.noi
    cp out/game.rom emul/rom/
    sed s/_move_player/_old_name/ out/game.noi >emul/rom/game.noi
    run -0 goldframe profile emul/rom/game.rom --from 260 --frames 262
    says move_player
}

@test "a profile of a MegaROM names the function of each bank" {
    run -0 goldframe profile "$ROMS/banks_msx.rom" --option mapper=ASCII8SRAM8 --from 251 --frames 260 --json out.json
    [ "$(jq -c '[.functions[] | select(.name | startswith("in_bank")) | [.name, .calls, .max]] | sort' out.json)" = \
        '[["in_bank_2",10,19],["in_bank_3",10,53]]' ]
}

@test "goldens made on openMSX hold on blueMSX" {
    [ -n "${BLUEMSX_CORE:-}" ] || skip "BLUEMSX_CORE names no core"
    run -0 goldframe test "$SOURCE"/tests/roms/msx2_{probe,steps,game}_test.lua --core "$BLUEMSX_CORE"
    [ "$(jq -r '[.. | .emulator? // empty] | unique[]' goldframe-out/results.json)" = bluemsx ]
}

@test "each of openMSX's Tcl files calls only itself and those loaded before it" {
    cd "$SOURCE/harness/emulator/openmsx"
    mapfile -t files < <(grep -oP '\bX\(\K\w+' child.c | sed 's|.*|tcl/&.tcl|')
    diff <(printf '%s\n' "${files[@]}" | sort) <(printf '%s\n' tcl/*.tcl | sort)
    awk '
        /^ *#/ { next }
        $1 == "proc" && $2 in user && user[$2] != FILENAME { print user[$2], "uses", $2, "of", FILENAME; wrong = 1 }
        { for (i = split($0, words, /[][{}; ]+/); i; i--) if (!(words[i] in user)) user[words[i]] = FILENAME }
        END { exit wrong }' "${files[@]}"
}

@test "only hooks.tcl sets openMSX's breakpoints, watchpoints and probes" {
    cd "$SOURCE/harness/emulator/openmsx/tcl"
    [[ $(grep -lE 'debug (probe )?(set|remove)_' ./*.tcl) == ./hooks.tcl ]]
}

@test "explore finds and shrinks a planted hazard on the MSX" {
    run -1 goldframe explore "$ROMS/hazards_msx.rom" --from 260 --frames 300 --runs 12 --buttons up+a+b -o found
    says "rom_write, a write to 0x"
    says "in write_rom"
    [ "$(sed -n 's/@.*//p' found | xargs)" = "up+a" ]
}

@test "openMSX's shortcuts give the pictures, pages and cycles that its own commands do" {
    write_test a_test.lua layers.rom <<'LUA'
setup(function(m) m:run(330) end)
test("t", function(m)
  m:allow_hazard("uninitialised_read", "video memory") -- the lines of a page below the screen
  m:hold("a+left")
  for i = 1, 8 do
    m:run(i)
    m:golden("screen " .. i)
    m:golden("page " .. i, m:view("page" .. i % 2))
  end
end)
LUA
    goldframe test --update --option shortcuts=off
    goldframe test
    for way in on off; do
        goldframe profile "$ROMS/layers.rom" --from 215 --frames 240 --option "shortcuts=$way" --json "$way.json"
    done
    [ "$(jq -c '[.frames, .functions]' on.json)" = "$(jq -c '[.frames, .functions]' off.json)" ]
    run -2 goldframe shot "$ROMS/layers.rom" --frames 1 -o shot.png --option shortcuts=no
}
