-- Types, hooks and last writers, on one program that is built for each console.

local HURT, SHOOT, MIX, HEAL, RETARGET, COUNT_DOWN = 1, 2, 3, 4, 5, 6

-- "main.c:12" for the line that ends with the comment "line: <name>".
local function line_of(name)
  local number = 0
  for line in io.lines("../../roms/watched/main.c") do
    number = number + 1
    if line:find("/* line: " .. name .. " */", 1, true) then return "main.c:" .. number end
  end
  error("no line is called " .. name)
end

local function assert_starts(text, start)
  assert_equal(text:sub(1, #start), start)
end

local function do_job(m, job)
  m:set("job", job)
  m:run(1)
  assert_equal(m:get("job"), 0)
end

-- Gives a list that gets each call's arguments.
local function record_calls(m, name, options)
  local calls = {}
  local remove = m:on_call(name, function(call) calls[#calls + 1] = call.args end, options)
  return calls, remove
end

local function suite(console, file)
  rom("../../build/roms/" .. file)

  setup(function(m)
    m:run_until(function() return m:u16("ticks") == 3 and m:u16("health") == 1000 end, 600)
  end)

  local function case(name, body)
    test(console .. ": " .. name, body)
  end

  -- SDCC's file does not name the values of enums.
  local has_enums = console ~= "msx"
  local FALLING, WALKING = has_enums and "STATE_FALLING" or -3, has_enums and "STATE_WALKING" or 1

  case("get reads each variable by its own type", function(m)
    assert_equal({ m:get("health"), m:get("drift"), m:get("distance") }, { 1000, -5, -100000 })
    assert_equal({ m:get("is_paused"), m:get("gravity"), m:get("state") }, { false, 1.5, FALLING })
    assert_equal(m:get("grid"), { { 1, 2, 3 }, { 4, 5, 6 } })
    assert_equal(m:get("grid[1]"), { 4, 5, 6 })
    -- SDCC gives no type for these constants, whose four bytes then make one number.
    assert_equal(m:get("limits"), console == "msx" and 20 << 16 | 10 or { 10, 20 })
    assert_equal(string.char(table.unpack(m:get("name"))), "sonic\0")
    assert_equal(m:get("actors[0]"), {
      x = -300, kind = 7, state = WALKING, is_armed = 1, lean = -2, ammo = 9, points = { 1, 2, 3 },
      target = m:address("actors[1]"),
    })
    assert_fails(function() m:get("health+1") end, "has no type or size")
    assert_fails(function() m:get("hurt") end, "has no type or size")
  end)

  case("a place follows its pointers anew each time", function(m)
    assert_equal({ m:get("leader->x"), m:get("leader.target->x"), m:s16("leader[1].x") }, { -300, 42, 42 })
    assert_equal(m:get("*leader"), m:get("actors[0]"))
    assert_equal(m:address("leader->points[1]+1"), m:address("actors[0].points") + 3)
    do_job(m, RETARGET)
    assert_equal(m:get("leader->x"), 42)
    assert_fails(function() m:get("nobody->x") end, "nobody is a null pointer")
    assert_fails(function() m:get("leader->target->x") end, "leader->target is a null pointer")
    assert_fails(function() m:get("*health") end, "it is not a pointer")
  end)

  case("a pointer to a function is its address, whichever instruction set it is in", function(m)
    do_job(m, RETARGET)
    assert_equal(m:get("on_tick"), m:address("shoot"))
    m:set("on_tick", 0)
    m:set("on_tick", m:address("shoot"))
    m:run_until_call("add_bullet", 1)
  end)

  case("set writes what it is given, and nothing if a part does not fit", function(m)
    local expected = m:get("actors")
    m:set("leader->lean", 3)
    m:set("actors", { { points = { 50 } }, { ammo = 15, state = FALLING, target = m:address("actors[0]") } })
    expected[1].lean, expected[1].points[1] = 3, 50
    expected[2].ammo, expected[2].state, expected[2].target = 15, FALLING, m:address("actors[0]")
    assert_equal(m:get("actors"), expected)
    assert_fails(function() m:set("actors[0]", { kind = 1, lean = 4 }) end,
      "actors[0].lean: 4 does not fit: it holds -4 to 3")
    assert_fails(function() m:set("actors[0]", { knid = 1 }) end, 'did you mean "kind"?')
    assert_fails(function() m:set("grid[0]", { 1, 2, 3, 4 }) end, "it has 3 elements")
    assert_fails(function() m:set("health", 1.5) end, "it holds whole numbers")
    assert_fails(function() m:set("health", {}) end, "it holds one number")
    assert_fails(function() m:set("actors", 1) end, "it is an array")
    assert_fails(function() m:set("state", "STATE_FALING") end, has_enums and "no enumerator" or "give a number")
    assert_equal(m:get("actors"), expected)
    m:set("gravity", -0.25)
    m:set("is_paused", true)
    assert_equal({ m:u32("gravity"), m:u8("is_paused") }, { 0xBE800000, 1 })
  end)

  case("whatever set writes in bit fields, get reads back", function(m)
    math.randomseed(1)
    local expected = m:get("actors[1]")
    local ranges = { { "is_armed", 0, 1 }, { "lean", -4, 3 }, { "ammo", 0, 15 }, { "x", -32768, 32767 } }
    for _ = 1, 40 do
      local name, least, most = table.unpack(ranges[math.random(#ranges)])
      expected[name] = math.random(least, most)
      m:set("actors[1]." .. name, expected[name])
      assert_equal(m:get("actors[1]"), expected)
    end
  end)

  case("on_call gives each call's arguments, until it is removed", function(m)
    local calls, remove = record_calls(m, "hurt")
    local frames = {}
    m:on_call("hurt", function(call) frames[#frames + 1] = call.frame end)
    do_job(m, HURT)
    assert_equal(frames, { m.frame, m.frame })
    remove()
    do_job(m, HURT)
    assert_equal(calls, { { 5 }, { 7 } })
    assert_equal(#frames, 4)
  end)

  case("arguments come from registers and the stack, by their types or the given ones", function(m)
    local mixes, on_stack = record_calls(m, "mix"), record_calls(m, "mix_on_stack")
    local none = record_calls(m, "store_word")
    local given = record_calls(m, "mix_on_stack",
      { types = { "s8", "u16" }, convention = console == "msx" and "sdcccall(0)" or nil })
    do_job(m, MIX)
    assert_equal(mixes, { { -1, -300, 100000, m:address("actors[1]"), 200, FALLING } })
    assert_equal({ on_stack, given, none }, { { { 250, -2 } }, { { -6, 65534 } }, { {} } })
  end)

  case("an inlined function has its calls and arguments, and can be waited for", function(m)
    local calls = record_calls(m, "heal")
    m:set("job", HEAL)
    m:run_until_call("heal", 1)
    assert_equal(calls, { { 11 }, { 40 } })
    assert_fails(function() m:run_until_call("heal", 3) end, "was not called")
  end)

  case("the turns of a loop that starts a function are no calls", function(m)
    local calls = record_calls(m, "count_down")
    do_job(m, COUNT_DOWN)
    assert_equal(#calls, 2)
  end)

  case("on_write gives each store, with the old value and the line", function(m)
    local writes = {}
    m:on_write("damage_now", function(write) writes[#writes + 1] = write end)
    do_job(m, HURT)
    assert_equal(writes[1], { place = "damage_now", address = m:address("damage_now"), frame = m.frame,
      value = 5, old = 0, where = "hurt (" .. line_of("damage") .. ")" })
    assert_equal({ writes[#writes].value, writes[#writes].where }, { 0, "hurt (" .. line_of("damage over") .. ")" })
  end)

  case("on_write of a struct names the part, and a bit field counts only when it changes", function(m)
    local places, leans = {}, 0
    m:on_write("game", function(write) places[#places + 1] = write.place .. "=" .. write.value end)
    m:on_write("actors[0].is_armed", function(write) places[#places + 1] = write.old .. ">" .. write.value end)
    m:on_write("actors[0].lean", function() leans = leans + 1 end)
    m:set("bullet_count", 3)
    do_job(m, SHOOT)
    do_job(m, SHOOT)
    assert_equal(places, { "game.bullets[3]=77", "1>0", "game.lives=77", "0>1" })
    assert_equal(leans, 0)
  end)

  case("a call's hook sees and changes the game as it is then, and second runs repeat the change", function(m)
    local seen = {}
    m:on_call("hurt", function()
      seen[#seen + 1] = m:get("health")
      assert_equal(m:register("pc") & 0xFFFFFFF, m:address("hurt"))
      m:set("health", 100)
    end)
    do_job(m, HURT)
    assert_equal(seen, { 1000, 95 })
    assert_equal({ m:get("health"), m:last_write("health").value }, { 93, 93 })
    assert_fails(function() m:register("pcc") end, 'no register "pcc"')
  end)

  case("a backtrace is the same in each frame's hook, and goes on from a store", function(m)
    local at_calls, at_stores = {}, {}
    m:on_call("hurt", function(call)
      if call.args[1] == 5 then at_calls[#at_calls + 1] = m:backtrace() end
    end)
    m:on_write("damage_now", function() at_stores[#at_stores + 1] = m:backtrace() end)
    for _ = 1, 3 do do_job(m, HURT) end
    local callers = " < do_job (" .. line_of("first hurt") .. ") < main ("
    assert(at_calls[1]:find("^hurt %(") and at_calls[1]:find(callers, 1, true), at_calls[1])
    assert_equal(at_calls, { at_calls[1], at_calls[1], at_calls[1] })
    assert_starts(at_stores[1], "hurt (" .. line_of("damage") .. ")" .. callers)
    assert(m:backtrace():find("console_wait"), m:backtrace())
  end)

  case("last_write finds a store long past, and the test's own", function(m)
    m:set("bullet_count", 4)
    do_job(m, SHOOT)
    local frame = m.frame
    m:run(70)
    local write = m:last_write("game.lives")
    local where = "add_bullet (" .. line_of("bullet") .. ")"
    assert_equal({ write.frame, write.value, write.old, write.where }, { frame, 77, 3, where })
    assert_starts(write.backtrace, where .. " < shoot (" .. line_of("shoot") .. ") < do_job (")
    assert_equal(m:last_write("actors[1].x").where, "main (" .. line_of("start") .. ")")
    m:set("game.lives", 9)
    m:run(1)
    write = m:last_write("game")
    assert_equal({ write.place, write.frame, write.value, write.where }, { "game.lives", m.frame - 1, 9, "the test" })
  end)

  -- A look back leaves a checkpoint, which would move the edges for the next.
  for _, age in ipairs { 511, 512, 2047, 2048 } do
    case("last_write finds a store at the edge of a stretch, " .. age .. " frames ago", function(m)
      m:set("bullet_count", 4)
      do_job(m, SHOOT)
      local frame = m.frame
      m:run(age)
      assert_equal(m:last_write("game.lives").frame, frame)
    end)

    case("last_write prefers the test's write of " .. age .. " frames ago to an older store", function(m)
      m:set("health", 50)
      m:run(age)
      assert_equal(m:last_write("health").where, "the test")
    end)
  end

  case("the test is not the last writer of a bit field beside the one that it set", function(m)
    do_job(m, SHOOT)
    m:set("actors[0].lean", 1)
    assert_starts(m:last_write("actors[0].is_armed").where, "shoot (")
    assert_equal(m:last_write("actors[0].lean").where, "the test")
    assert_equal({ m:last_write("actors[0]").place, m:last_write("actors[0]").old }, { "actors[0].lean" })
  end)

  case("a store of main's own has no start-up in its backtrace", function(m)
    local write = m:last_write("actors[1].x")
    assert_equal(write.backtrace, write.where)
  end)

  case("in a hook, last_write knows nothing of the rest of the frame", function(m)
    local values = {}
    do_job(m, HURT)
    m:on_call("hurt", function() values[#values + 1] = m:last_write("health").value end)
    do_job(m, HURT)
    assert_equal(values, { 988, 983 })
  end)

  case("a hook that fails, or does what it may not, fails the run", function(m)
    local function refused(add, subject, hook, text)
      local remove = add(m, subject, hook)
      m:set("job", HURT)
      assert_fails(function() m:run(5) end, text)
      remove()
    end
    refused(m.on_call, "hurt", function(call) assert_equal(call.args[1], 5) end,
      "expected 5, got 7 (in on_call of hurt, in frame " .. m.frame + 1 .. ")")
    refused(m.on_write, "damage_now", function() return false end, "by hurt (" .. line_of("damage") .. ")")
    refused(m.on_write, "health", function(write) assert(write.vaule ~= 0) end, 'did you mean "value"?')
    refused(m.on_call, "hurt", function(call) assert(call.frme ~= 0) end, 'the call has no "frme"')
    refused(m.on_call, "hurt", function(call) assert(call.args.amount ~= 0) end, "a list from 1")
    refused(m.on_call, "hurt", function(call) assert(call.args[0] ~= 0) end, "a list from 1")
    refused(m.on_call, "hurt", function() m:run(1) end, "a hook cannot run frames")
    refused(m.on_call, "hurt", function() m:run_until_call("hurt") end, "a hook cannot run frames")
    refused(m.on_call, "hurt", function() m:profile(1) end, "a hook cannot run frames")
    refused(m.on_call, "hurt", function() m:reset() end, "cannot be reset")
    refused(m.on_call, "hurt", function() m:power_cycle() end, "cannot power the console off")
    refused(m.on_call, "hurt", function() m:view() end, "cannot look at video")
    refused(m.on_write, "health", function() m:set("health", 1) end, "cannot write memory")
  end)

  case("a hook that could never be called is refused", function(m)
    assert_fails(function() m:on_call("hrut", print) end, 'no function "hrut"')
    assert_fails(function() m:on_call("health", print) end, "is a variable")
    assert_fails(function() m:on_write("limits", print) end, "which the game cannot write")
    assert_fails(function() m:on_call("hurt", print, { convention = "cdecl" }) end, 'no convention "cdecl"')
  end)

  case("hooks last through a power cycle", function(m)
    local calls = record_calls(m, "hurt")
    m:power_cycle()
    m:run_until(function() return m:u16("ticks") == 3 and m:u16("health") == 1000 end, 600)
    do_job(m, HURT)
    assert_equal(calls, { { 5 }, { 7 } })
  end)

  if console ~= "gba" then return end

  case("DMA and the BIOS are named with the line that started them", function(m)
    assert_starts(m:last_write("by_dma").where, "DMA from copy_by_dma (accesses.c:")
    assert_starts(m:last_write("by_bios[2]").where, "BIOS_CpuSet from copy_by_bios (accesses.c:")
    assert_equal(m:last_write("0x02030000"), nil)
  end)
end

suite("megadrive", "watched_md.bin")
suite("gba", "watched_gba.gba")
suite("msx", "watched_msx.rom")
