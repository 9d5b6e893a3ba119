-- Ticks against the game's own count of its turns, for each way of waiting, on one program built for each console.

local SCENES = {
  waits_for_blank = 0, waits_for_flag = 1, waits_twice = 2, counts_blanks = 3, paces_by_clock = 4, only_counts = 5,
  in_interrupt = 6, waits_for_button = 7, never_waits = 8, only_overruns = 9,
}

-- A scene, its load in sixteenths of a frame, and the frames that each tick then takes, if that is fixed.
local LOOPS = {
  { "waits_for_flag", 4, 1 }, { "waits_for_flag", 19 }, { "waits_for_blank", 4, 1 }, { "waits_for_blank", 22, 2 },
  { "waits_twice", 4, 2 }, { "waits_twice", 22, 3 }, { "counts_blanks", 4, 3 }, { "paces_by_clock", 22, 3 },
  { "only_counts", 0, 1 }, { "in_interrupt", 4, 1 }, { "only_overruns", 19 },
}

local function enter(m, scene, load)
  m:write_u8("load", load)
  m:run(3)
  m:write_u8("scene", SCENES[scene])
  m:run(6)
end

local function suite(console, file)
  rom("../../build/roms/" .. file)

  setup(function(m)
    m:run_until_call("update")
    m:allow_crash("hang") -- some of these loops never change the picture
  end)

  -- openMSX is slow to start, so it gets one test for each kind of decision.
  local is_brief = console == "openMSX"

  for _, loop in ipairs(LOOPS) do
    local scene, load, frames = table.unpack(loop)
    if not is_brief or load > 4 and scene ~= "waits_for_blank" or scene == "in_interrupt" then
      test(("%s: %s with a load of %d"):format(console, scene, load), function(m)
        enter(m, scene, load)
        m:tick(2)
        local before = m:u16("turns")
        local p = m:profile(function()
          for _, count in ipairs({ 1, 2, 9 }) do
            local turns = m:u16("turns")
            m:tick(count)
            assert_equal(m:u16("turns") - turns, count)
          end
        end)
        assert_equal(#p.ticks, m:u16("turns") - before)
        for _, tick in ipairs(frames and p.ticks or {}) do
          assert_equal(tick.frames, frames)
        end
      end)
    end
  end

  if is_brief then return end

  test(console .. ": each tick gets its own input, even if its wait takes no time", function(m)
    enter(m, "waits_for_flag", 19)
    m:tick()
    for count = 1, 7 do
      local position = m:u16("position")
      m:press_ticks("up", count)
      assert_equal(m:u16("position") - position, count)
    end
  end)

  test(console .. ": a profile that begins inside the blank's interrupt has that frame's tick", function(m)
    enter(m, "in_interrupt", 4)
    for _ = 1, 8 do
      assert_equal(#m:profile(3).ticks, 3)
    end
  end)

  test(console .. ": a screen that only waits for a button ticks", function(m)
    enter(m, "waits_for_button", 4)
    m:tick(30)
    m:press_ticks("a")
    assert_equal(m:u8("scene"), SCENES.waits_for_blank)
  end)

  test(console .. ": the ticks' loads add up to those of their frames", function(m)
    enter(m, "waits_for_blank", 22)
    m:tick()
    local p = m:profile(function() m:tick(10) end)
    local of_frames, of_ticks = 0, 0
    for _, frame in ipairs(p.frames) do of_frames = of_frames + frame.busy end
    for _, tick in ipairs(p.ticks) do of_ticks = of_ticks + tick.busy end
    -- The first frame's interrupt comes before the first tick.
    assert(of_ticks <= of_frames and of_ticks > of_frames - m.frame_cycles // 10, of_ticks .. " of " .. of_frames)
    assert(math.abs(p.tick_rate - 30) < 0.2, p.tick_rate)
  end)
end

suite("GBA", "ticks_gba.gba")
suite("Mega Drive", "ticks_md.bin")
suite("openMSX", "ticks_msx.rom")

rom "../../build/roms/long_handler_md.bin"

local HANDLERS = { overruns_masked = 0, overruns_unmasked = 1, never_returns = 2 }

setup(function(m)
  m:allow_crash("hang") -- the picture never changes
  m:run_until_call("update")
end)

for name, handler in pairs(HANDLERS) do
  test("a game in a handler that " .. name .. " ticks, wherever a profile begins", function(m)
    m:write_u8("handler", handler)
    m:run(4)
    for _ = 1, 4 do
      local turns = m:u16("turns")
      local p = m:profile(41)
      assert(#p.ticks >= 20, #p.ticks)
      assert_equal(#p.ticks, m:u16("turns") - turns)
    end
  end)
end

test("a profile that begins in a handler that lets interrupts in does not hold up m:tick", function(m)
  m:write_u8("handler", HANDLERS.overruns_unmasked)
  m:tick(20)
  m:run(1)
  m:profile(1)
  local turns = m:u16("turns")
  m:tick(3)
  assert_equal(m:u16("turns") - turns, 3)
end)

test("ticks go on when a handler stops returning, and when it returns at last", function(m)
  m:write_u8("handler", HANDLERS.overruns_unmasked)
  m:tick(20)
  local turns = m:u16("turns")
  local p = m:profile(function()
    m:tick(5)
    m:write_u8("handler", HANDLERS.never_returns)
    m:tick(40)
    assert_equal(m:u16("turns") - turns, 45)
    m:write_u8("handler", HANDLERS.overruns_unmasked)
    m:tick(5)
  end)
  assert_equal(#p.ticks, 50)
  assert_equal(m:u16("turns") - turns, 50)
end)

rom "../../build/roms/late_handler_md.bin"

for blank = 1, 4 do
  test("ticks stay true when a handler takes over from the main loop, at its blank " .. blank, function(m)
    m:allow_crash("hang") -- the picture never changes
    m:tick(10)
    local turns = m:u16("turns")
    local p = m:profile(function()
      m:run(7 + blank)
      m:write_u8("handler", HANDLERS.never_returns)
      m:run(40)
    end)
    assert(#p.ticks > 35 and #p.ticks < 42, "the handler's load takes more than a frame: " .. #p.ticks)
    assert_equal(#p.ticks, m:u16("turns") - turns)
  end)
end

rom "../../build/roms/ticks_md.bin"

test("budgets hold the load of a tick, and ticks a second", function(m)
  m:tick(5)
  enter(m, "waits_for_blank", 22)
  local p = m:profile(60)
  p:budget("tick_cycles", { max = "150%", mean = "150%" })
  p:budget("tick_rate", { max = 30, mean = 30 })
  assert_fails(function() p:budget("tick_cycles", "120%") end, "budget exceeded: the tick from frame")
  assert_fails(function() p:budget("tick_cycles", { mean = "120%" }) end, "the mean tick was busy")
  assert_fails(function() p:budget("tick_rate", 31) end, "30.0 ticks a second, and the longest took 2 frames")
  assert_fails(function() p:budget("tick_rate", { mean = 32 }) end, "32 a second on average")
end)

test("a budget sees a slow tick that began before the profile", function(m)
  m:tick(5)
  m:write_u8("load", 80)
  m:run(1)
  m:write_u8("load", 4)
  local p = m:profile(30)
  assert_fails(function() p:budget("tick_cycles", "200%") end, "budget exceeded")
  assert_fails(function() p:budget("tick_rate", 30) end, "budget exceeded")
end)

test("budgets leave the boot out", function(m)
  local p = m:profile(60)
  assert(p.ticks[1].frames > 2, "the game loads after its first wait")
  p:budget("tick_cycles", "50%")
  p:budget("tick_rate", 60)
end)

test("a game that never waits has no ticks, and passes no budget on them", function(m)
  m:tick(5)
  enter(m, "never_waits", 4)
  local p = m:profile(10)
  assert_equal(#p.ticks, 0)
  assert_fails(function() p:budget("tick_cycles", "500%") end, "no tick started in the profile")
  assert_fails(function() m:tick() end, "no tick started in the 1,800 frames")
end)

test("ticks go on through a power cycle", function(m)
  m:tick(12)
  local turns = m:u16("turns")
  m:power_cycle()
  m:tick(12)
  assert_equal(m:u16("turns"), turns)
end)

for _, file in ipairs({ "ticks_gba.gba", "ticks_md.bin", "ticks_msx.rom" }) do
  rom("../../build/roms/" .. file, { tick = "update" })

  test(file .. ": the option `tick` names what starts one", function(m)
    m:tick(3)
    assert_equal(m:u16("turns"), 3)
    enter(m, "never_waits", 22)
    local before = m:u16("turns")
    local p = m:profile(20)
    assert(#p.ticks > 10)
    assert_equal(#p.ticks, m:u16("turns") - before)
  end)
end
