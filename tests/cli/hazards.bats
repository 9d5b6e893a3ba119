# shellcheck disable=SC2154 # bats sets $output
# What becomes of a hazard in each command. The consoles' own tests hold their detectors.
load common

NULL_WRITE="null_access, a write to 0x000002 in write_null (bus.c:"

# Standard input has the tests. In them, plant(m, name) makes the game run that fault in each frame.
write_planted_test() {
    {
        echo 'local function plant(m, name) m:write_u32("plant", m:address(name)) end setup(function(m) m:run(10) end)'
        cat
    } | write_test a_test.lua hazards_md.bin
}

count() {
    grep -c -- "$1" <<<"$output"
}

@test "a hazard fails its test once, at its line, lets it go on, and stores no golden" {
    write_planted_test <<'LUA'
test("t", function(m)
  plant(m, "write_null")
  m:run(30)
  m:reset() m:run(10) m:power_cycle() m:run(10) m:press("up+a")
  m:golden("screen")
  print("went on")
end)
LUA
    run -1 goldframe test --update
    says "a_test.lua:5: hazard in frame 11: $NULL_WRITE"
    [[ $output =~ "backtrace: write_null (bus.c:"[0-9]+") < main (main.c:"[0-9]+")" ]]
    says 'if the game means it, say m:allow_hazard("null_access", "write_null")'
    says "went on"
    [ "$(count "hazard in frame")" = 1 ]
    [ ! -e golden ]
    run goldframe accept
    [ ! -e golden ]
}

@test "pcall, a hook and a skip hide no hazard, and assert_fails takes only the one that it expects" {
    write_planted_test <<'LUA'
test("pcall", function(m) plant(m, "write_null") pcall(m.run, m, 2) end)
test("skip", function(m) plant(m, "write_null") m:run(2) skip("later") end)
test("hook", function(m) plant(m, "write_null") m:each_frame(function() pcall(m.u16, m, "sink") end) m:run(2) end)
test("other", function(m) plant(m, "write_null") assert_fails(function() m:run(2) end, "rom_write") end)
test("two", function(m)
  plant(m, "write_rom") m:hold("up+a")
  assert_fails(function() m:run(2) end, "rom_write")
end)
test("too late", function(m) plant(m, "write_null") m:run(2) m:allow_hazard("all") end)
test("meant", function(m) plant(m, "write_null") assert_fails(function() m:run(2) end, "null_access") m:run(9) end)
test("meant read", function(m) plant(m, "show_unwritten") assert_fails(function() m:run(9) end, "uninitialised_read") end)
LUA
    run -1 goldframe test
    says "ok    a: meant"
    says "2 passed, 6 failed"
}

@test "a hazard is allowed by kind, function or address, and is still listed" {
    write_planted_test <<'LUA'
local function allows(name, ...)
  local arguments = { ... }
  test(name, function(m) m:allow_hazard(table.unpack(arguments)) plant(m, "write_null") m:run(2) end)
end
allows("kind", "rom_write+null_access")
allows("all", "all")
allows("function", "null_access", "write_null")
allows("no: another kind", "rom_write", "write_null")
allows("no: another function", "null_access", "read_null")
allows("no: another address", "null_access", 0x200)
allows("no: misspelt kind", "nul_access")
allows("no: misspelt function", "null_access", "write_nul")
allows("no: a crash", "hang")
LUA
    run -1 goldframe test
    says 'did you mean "null_access"'
    says 'did you mean "write_null"'
    says "hang is a kind of crash"
    says "1 hazard allowed"
    jq -e 'all(.tests[]; (.status == "passed") != (.name | startswith("no:")))' goldframe-out/results.json
    jq -e '.tests[0].hazards | length == 1 and (.[0] | .status == "allowed" and .function == "write_null" and .line > 0)' \
        goldframe-out/results.json
    run -1 goldframe merge goldframe-out --out merged
    says "1 hazard allowed"
}

@test "without symbols, the line that a message gives allows its hazard" {
    cp "$ROMS/hazards_md.bin" bare.bin
    printf 'rom "bare.bin"\ntest("t", function(m)\nm:run(10) m:press("up+a") end)\n' >a_test.lua
    run -1 goldframe test
    sed -i "2a $(grep -m1 -o 'm:allow_hazard(.*"0x.*)' <<<"$output")" a_test.lua
    run -0 goldframe test
}

@test "a setup's hazards fail each test that does not allow them, and the option allows them from power-on" {
    write_planted_test <<'LUA'
setup(function(m) m:press("up+a") plant(m, "show_unwritten") m:run(9) end)
test("one", function(m) m:run(1) end)
test("two", function() end)
test("allowed", function(m) m:allow_hazard("null_access+uninitialised_read") end)
LUA
    run -1 goldframe test
    says "1 passed, 2 failed"
    [ "$(count "a_test.lua:3: hazard in frame 11: $NULL_WRITE")" = 2 ]
    [ "$(count "a_test.lua:1: hazard in frame .*uninitialised_read")" = 2 ]
    run -0 goldframe test --allow-hazard all
    run -1 goldframe test --allow-hazard null_access
    never_says "$NULL_WRITE"
}

@test "shot, profile and compare list hazards, and keep their exit status" {
    local game=("$ROMS/hazards_md.bin" --frames 30 --input up+a@20)
    run -0 goldframe shot "${game[@]}" -o shot.png
    says "hazard in frame 20: $NULL_WRITE"
    run -0 goldframe profile "${game[@]}" --from 25
    says "hazard in frame 20: $NULL_WRITE"
    run -0 goldframe compare "$ROMS/hazards_md.bin" "${game[@]}"
    says "new: hazard in frame 20: $NULL_WRITE"
    run -0 goldframe shot "${game[@]}" -o shot.png --allow-hazard null_access
    [ "$output" = "1 hazard allowed" ]
    run -2 goldframe shot "${game[@]}" -o shot.png --allow-hazard null
    run -2 goldframe shot "${game[@]}" -o shot.png --ram random:x
}

@test "explore finds a hazard that came before its search, and none that is allowed" {
    local explore=(goldframe explore "$ROMS/hazards_md.bin" --input up+a@20 --frames 40 --runs 2 --buttons b)
    run -1 "${explore[@]}"
    says "hazard in frame 20: $NULL_WRITE"
    says "input: up+a@20"
    run -0 "${explore[@]}" --allow-hazard null_access
}

@test "a run on an emulator with no tap says so, and so does its merge" {
    printf '\1\2' >game.odd
    echo "rom('game.odd', { core = [[$BUILD/odd_libretro.so]] }) test('t', function(m) m:run(2) end)" >a_test.lua
    run -0 goldframe test
    [[ $output =~ "not checked on ".*": any crash or hazard (goldframe has no tap" ]]
    run -0 goldframe merge goldframe-out --out merged
    says "not checked on "
}

@test "init prints a hazard, and writes the line that lets its test pass" {
    run -0 goldframe init "$ROMS/hazards_md.bin" --input up+a@20
    says "hazard in frame 20: $NULL_WRITE"
    run -0 goldframe test
    sed -i '/m:allow_hazard("null_access", "write_null")/d' tests/hazards_md_test.lua
    run -1 goldframe test
}

@test "allowing illegal instructions allows no trap and no hang" {
    write_planted_test <<'LUA'
test("t", function(m) plant(m, "divide") m:run(2) end)
LUA
    run -1 goldframe test --allow-crash illegal_instruction
    says "crashed in frame 11: trap"
    write_test a_test.lua hangs_msx.rom <<'LUA'
local HALTED = 6
test("t", function(m)
  m:run_until(function() return m:u16("ticks") == 20 and m:u8("scene") == 0 end, 600)
  m:write_u8("scene", HALTED)
  m:run(3)
end)
LUA
    run -1 goldframe test --allow-crash illegal_instruction
    says ": hang"
}

@test "hundreds of hazards share a message, and hide no later one" {
    write_planted_test <<'LUA'
setup(function(m) plant(m, "write_null_often") m:run(2) plant(m, "write_null") m:run(2) end)
test("all", function() end)
test("the last", function(m) m:allow_hazard("null_access", "write_null_often") end)
LUA
    run -1 goldframe test
    says "0 passed, 2 failed"
    says "$NULL_WRITE"
    grep -F "and 11 more of this kind" goldframe-out/results.json
}

@test "assert_fails takes no read that showed before it, and two take two hazards of one frame" {
    write_planted_test <<'LUA'
test("earlier", function(m) plant(m, "show_unwritten") m:run(9) assert_fails(function() m:run(1) end) end)
test("two", function(m)
  plant(m, "write_rom") m:hold("up+a")
  assert_fails(function() m:run(2) end, "rom_write")
  assert_fails(function() m:run(1) end, "null_access")
end)
LUA
    run -1 goldframe test
    says "ok    a: two"
    says "expected a failure, and there was none"
    says "uninitialised_read"
}

@test "allowing unwritten video memory allows no read of RAM" {
    write_planted_test <<'LUA'
test("t", function(m) m:allow_hazard("uninitialised_read", "video memory") plant(m, "show_unwritten") m:run(9) end)
LUA
    run -1 goldframe test
    says "uninitialised_read, a read of 0xFF8000"
}

@test "on the MSX, a call from where an interrupt broke in is not taken for its handler" {
    run -0 goldframe shot "$ROMS/layers.rom" --input right@1-1100 --frames 1100 -o shot.png
    never_says address_race
}
