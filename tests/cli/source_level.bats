load common

# line_of NAME: "main.c:12" for the line of the probe that has this comment.
line_of() {
    echo "main.c:$(grep -n "/\* line: $1 \*/" "$SOURCE/roms/watched/main.c" | cut -d: -f1)"
}

# write_overrun ROM: a test file whose setup has the game write past `game.bullets`, into `game.lives`.
write_overrun() {
    {
        cat <<'LUA'
setup(function(m)
  m:run_until(function() return m:u16("ticks") == 3 and m:u16("health") == 1000 end, 600)
  m:set("bullet_count", 4)
  m:set("job", 2)
  m:run(1)
  print("shot in frame " .. m.frame)
  m:run(5)
end)
LUA
        cat
    } | write_test lives_test.lua "$1"
}

@test "a failed assertion names who last wrote what its line read, on each console" {
    for rom in watched_md.bin watched_gba.gba watched_msx.rom; do
        write_overrun $rom <<'LUA'
test("lives", function(m)
  local health = m:get("health")
  assert_equal(m:get("game.lives"), 3)
end)
LUA
        run -1 goldframe test lives_test.lua
        [[ $output =~ shot\ in\ frame\ ([0-9]+) ]]
        says "game.lives was last written in frame ${BASH_REMATCH[1]} by add_bullet ($(line_of bullet))"
        says "backtrace: add_bullet ($(line_of bullet)) < shoot ($(line_of shoot)) < do_job"
        never_says "health was"
    done
}

# fails_saying BODY TEXT: a test with this body fails, and its message has the text.
fails_saying() {
    write_overrun watched_gba.gba <<<"test('it', function(m) $1 end)"
    run -1 goldframe test lives_test.lua
    says "$2"
}

@test "it finds the value of an earlier line, an address, a wait, a hook and the test's own write" {
    fails_saying $'local lives = m:u8("game.lives")\n if lives ~= 3 then error("lost") end' "by add_bullet"
    fails_saying 'assert(m:u8(m:address("game.lives")) == 3)' "game+4 was last written"
    fails_saying 'm:run_until(function() return m:get("game.lives") == 3 end, 2)' "by add_bullet"
    fails_saying 'm:set("health", 1) assert(m:get("health") == 2)' "by the test"
    fails_saying 'assert(m:u8(0x02030000) == 256)' "0x2030000 was never written"
    fails_saying 'm:each_frame(function() local n = m:get("game.lives") assert(n > 0) assert(n == 3) end) m:run()' \
        "by add_bullet"
    fails_saying 'm:on_call("load_byte", function() assert(m:get("game").lives == 3) end) m:run()' "by add_bullet"
    says "the game was in load_byte (accesses.c:"
    [ "$(grep -c "was last written" <<<"$output")" = 1 ]
}

@test "it names no writer of a value that has passed, or was read before the game went on" {
    fails_saying 'assert(m:get("health") == 1000) assert(false, "other")' other
    never_says "written"
    fails_saying 'local ticks = m:get("ticks") m:run() assert(ticks == 0, "stale")' stale
    never_says "written"
}

@test "a hook's failure outlasts pcall, and a hook that no frame follows is a failure" {
    fails_saying 'm:on_write("ticks", function() error("no") end) pcall(m.run, m)' "in on_write: ticks was written"
    fails_saying 'pcall(m.on_call, m, "hrut", print) m:run()' 'no function "hrut"'
    fails_saying 'm:on_call("hurt", print) m:set("job", 1)' 'no frame ran after on_call("hurt")'
}

@test "with no types, a variable goes by its size, and arguments are words or an error" {
    cp "$ROMS"/watched_{gba.gba,msx.rom,msx.noi} .
    arm-none-eabi-strip --strip-debug -o watched_gba.elf "$ROMS/watched_gba.elf"
    cat >bare_test.lua <<'LUA'
setup(function(m)
  m:run_until(function() return m:u16("ticks") == 3 and m:u16("health") == 1000 end, 600)
  assert_equal({ m:get("drift"), m:get("grid") }, { 251, { 1, 2, 3, 4, 5, 6 } })
  m:set("job", 1)
end)

local function amounts(m, options)
  local seen = {}
  m:on_call("hurt", function(call) seen[#seen + 1] = call.args[1] end, options)
  m:run(1)
  return seen
end

rom "watched_gba.gba"
test("words", function(m) assert_equal(amounts(m), { 5, 7 }) end)
rom "watched_msx.rom"
test("unknown", function(m) assert_fails(function() amounts(m) end, "argument 1 of hurt is not known") end)
test("given", function(m) assert_equal(amounts(m, { types = { "u16" } }), { 5, 7 }) end)
LUA
    goldframe test bare_test.lua
}

@test "the .cdb of another build is not used, and a damaged one does no harm" {
    cp "$ROMS"/watched_msx.{rom,noi} .
    echo 'rom "watched_msx.rom" test("it", function(m) m:get("actors[0].x") end)' >cdb_test.lua
    sed 's/^\(L:G.ticks.*:\)C/\1D/' "$ROMS/watched_msx.cdb" >watched_msx.cdb
    run -1 goldframe test cdb_test.lua
    says "does not give the type of actors"
    sed '/^T:/s/.\{9\}$//; /^[FS]:L/s/[(}]//' "$ROMS/watched_msx.cdb" >watched_msx.cdb
    goldframe test cdb_test.lua
}
