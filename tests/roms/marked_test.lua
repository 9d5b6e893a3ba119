-- Budgets, markers, sizes and symbols, on one program that is built for each console.

local function suite(console, file)
  rom("../../build/roms/" .. file)

  setup(function(m)
    m:run_until(function() return m:u16("ticks") == 3 and m:u16("turns") == 20 end, 600)
  end)

  local function case(name, body)
    test(console .. ": " .. name, body)
  end

  -- Five frames, of which the third has extra work.
  local function with_extra_work(m, turns)
    return m:profile(function()
      m:run(2)
      m:write_u16("extra_turns", turns)
      m:run(3)
    end)
  end

  case("the marker header prints, and marks sections that take budgets", function(m)
    assert_equal(m:log()[1], "marked is ready")
    local p = m:profile(4)
    local physics, steps = p:cycles("physics"), p:cycles("steps")
    assert_equal(physics.calls, 4)
    assert(steps.max > 2 * p:cycles("main.c:step").max)
    assert(physics.max > steps.max + p:cycles("spin").max and physics.max < p:cycles("update").max)
    p:budget("physics", physics.max)
    assert_fails(function() p:budget("physics", physics.max - 1) end, "budget exceeded: physics took")
    assert_fails(function() p:budget("phisics", 1) end, 'the marked sections that ran: "physics", "steps"')
  end)

  case("each measure holds at its figure and fails one cycle below", function(m)
    local p = with_extra_work(m, 100)
    local spin = p:cycles("spin")
    assert_equal(spin.calls, 6)
    assert_equal(spin.per_frame, spin.min + spin.max)
    assert_equal(spin.total, 5 * spin.min + spin.max)
    for name, figure in pairs({ spin = "spin", frame = "console_busy" }) do
      for _, measure in ipairs({ "max", "mean", "per_frame" }) do
        local used = p:cycles(figure)[measure]
        p:budget(name, { [measure] = used })
        assert_fails(function() p:budget(name, { [measure] = used - 1 }) end, "budget exceeded")
      end
    end
  end)

  case("a failure names the frame and what grew in it", function(m)
    local slow = m.frame + 3
    local p = with_extra_work(m, 100)
    for _, budget in ipairs({ { "update", p:cycles("update").min }, { "frame", "1%" } }) do
      local name, limit = table.unpack(budget)
      assert_fails(function() p:budget(name, limit) end, "what grew in frame " .. slow .. ":")
      assert_fails(function() p:budget(name, limit) end, " in spin < extra_work < update")
    end
  end)

  case("a lag frame fails any frame budget, and is no tick", function(m)
    local slow = m.frame + 3
    local turns = m.frame_cycles * 3 // 2 // (m:profile(1):cycles("spin").max // 21)
    local p = m:profile(function()
      m:run(1)
      m:write_u16("extra_turns", turns)
      m:run(5)
    end)
    assert_equal(p.lag_frames, 1)
    assert(p.frames[2].lag and p.frames[2].frame == slow)
    p:budget("lag_frames", 1)
    assert_fails(function() p:budget("lag_frames", 0) end, "the first being frame " .. slow)
    assert_fails(function() p:budget("frame", "500%") end, "frame " .. slow .. " lagged")

    local frame, ticks = m.frame, m:u16("ticks")
    m:write_u16("extra_turns", turns)
    m:run_ticks(4)
    assert_equal(m.frame - frame, 5)
    assert_equal(m:u16("ticks") - ticks, 4)
  end)

  case("the stack grows with a recursion", function(m)
    local function stack_at(depth)
      m:write_u16("depth", depth)
      return m:profile(2)
    end
    local shallow, middle, deep = stack_at(40), stack_at(50), stack_at(60)
    assert(middle.stack > shallow.stack)
    assert_equal(deep.stack - middle.stack, middle.stack - shallow.stack)
    assert_equal(deep:cycles("descend").calls, 2 * 61)
    deep:budget("stack", deep.stack)
    assert_fails(function() deep:budget("stack", middle.stack) end, "in descend < update < main")
  end)

  case("listing functions changes none of their figures", function(m)
    local whole = m:profile(3)
    local listed = m:profile(3, { functions = { "update", "spin" }, idle = "console_wait" })
    assert_equal(listed:cycles("update").max, whole:cycles("update").max)
    assert_equal(listed:cycles("spin").total, whole:cycles("spin").total)
    assert_equal(listed.lag_frames, 0)
    assert_fails(function() listed:budget("descend", 9999) end, "add it to the profile's `functions`")
    assert_fails(function() listed:budget("stack", 9999) end, "leave out `functions`")
    assert_equal(listed.frames[1].engine, nil)
  end)

  case("a call that is over its budget when the profile ends fails it", function(m)
    local p = m:profile(function()
      m:run(2)
      m:write_u16("turns", 60000)
      m:run(2)
    end)
    for _, name in ipairs { "update", "physics" } do
      assert_fails(function() p:budget(name, 2 * p:cycles(name).max) end, "had not returned")
      p:budget(name, 3 * m.frame_cycles)
    end
  end)

  case("a budget that cannot be checked fails", function(m)
    local p = m:profile(2)
    assert_equal(p:cycles("extra_work").calls, 0)
    assert_equal(p:cycles("extra_work").max, nil)
    assert_fails(function() p:budget("extra_work", 9999) end, "never ran")
    assert_fails(function() p:budget("main", 99999999) end, "per_frame")
    assert_fails(function() p:budget("updat", 9999) end, 'did you mean "update"?')
    assert_fails(function() p:budget("ticks", 9999) end, "is a variable")
    assert_fails(function() p:budget("step", 9999) end, 'two functions called "step" ran')
    assert_fails(function() p:budget("engine", 9999) end, "cannot be checked")
    assert_fails(function() p:budget("late_transfers", 0) end, "cannot be checked")
    assert_fails(function() p:budget("update", "fast") end, "must be a number")
    assert_fails(function() p:budget("update", { meen = 1 }) end, 'did you mean "mean"?')
    assert_fails(function() m:profile(function() end) end, "holds no frame")
  end)

  case("one profile can lie within another", function(m)
    local inner
    local outer = m:profile(function()
      m:run(2)
      inner = m:profile(3)
      m:run_ticks(2)
    end)
    assert_equal(outer:cycles("update").calls, 7)
    assert_equal(inner:cycles("update").max, outer:cycles("update").max)
    assert_equal(outer.lag_frames, 0)
  end)

  case("a function that the program copies to RAM keeps its name", function(m)
    local p = m:profile(3)
    assert_equal(p:cycles("copied").calls, 3)
    assert_equal(m:bytes(m:address("grid+5"), 4), "\10\11\12\13")
  end)

  case("statics of one name are told apart by their files", function(m)
    assert_equal(m:u16("main.c:count"), 2 * m:u16("ticks"))
    assert(m:address("main.c:count") ~= m:address("console.c:count"))
    assert_fails(function() m:u16("count") end, "main.c:count")
  end)

  case("sizes take budgets", function(m)
    assert_equal(m:size("grid"), 15)
    assert(m:size("ram") > m:size("grid") + m:size("enemies"))
    m:size_budget("ram", "1%")
    m:size_budget("rom", m:size("rom"))
    assert_fails(function() m:size_budget("rom", m:size("rom") - 1) end, "the largest in ROM:")
    assert_fails(function() m:size_budget("ram", 16) end, "enemies")
    assert_fails(function() m:size_budget("gird", 16) end, 'did you mean "grid"?')
  end)

  if console == "msx" then return end

  case("DWARF gives fields and elements, and knows what was inlined", function(m)
    assert_equal(m:s16("enemies[2].x"), -300)
    assert_equal(m:u16("enemies[3].score.points[2]"), 4321)
    assert_equal(m:u8("grid[2][3]"), 77)
    assert_equal(m:address("enemies[1]"), m:u32("leader"))
    assert_fails(function() m:u8("enemies[4].x") end, "its elements are 0 to 3")
    assert_fails(function() m:u8("enemies[0].knid") end, 'did you mean "kind"?')
    assert_fails(function() m:u8("enemies[0].flag") end, "bit field")
    assert_fails(function() m:u8("ticks->x") end, "it is not a pointer")
    assert_fails(function() m:u8("grid[1") end, "neither .field nor [number]")
  end)
end

suite("megadrive", "marked_md.bin")
suite("gba", "marked_gba.gba")
suite("msx", "marked_msx.rom")
