-- The Mega Drive's Z80 and its bus, against the cycles of the two CPUs' manuals.

local SYMBOLS = "../../roms/megadrive/probes/bus_z80.sym"
local FRAME = 262 * 228
local HOLD = 12 + 100 * 4
local MIX = 7 + 99 * 13 + 8 + 10
-- The interrupt's own 13 cycles, two pushes, the flag, the delay, two pops, EI and RET.
local HANDLER = 13 + 2 * 11 + 7 + 13 + 7 + 15 * 13 + 8 + 2 * 10 + 4 + 10

rom "../../build/roms/bus_md.bin"

setup(function(m) m:run(20) end)

test("every profile has the time for which the 68000 holds the bus, and who does", function(m)
  local p = m:profile(4)
  assert_equal(p.frames[1].z80_held, HOLD)
  assert_equal(p.frames[1].z80_busy, nil)
  local holds = p:z80_holds()
  assert_equal(#holds, 1)
  assert_equal({ holds[1].holds, holds[1].total, holds[1].max, holds[1].max_frame }, { 4, 4 * HOLD, HOLD, 21 })
  p:budget("z80_held", HOLD)
  assert_fails(function() p:budget("z80_held", HOLD - 1) end, "of 412, began in hold_bus (bus.c:")
  assert_fails(function() p:budget("z80_busy", 9999) end, "z80 = true")
  assert_fails(function() p:cycles("z80:0x0020") end, "z80 = true")
end)

test("a hold that began before the profile, and spans frames, is shared among them", function(m)
  m:set("keeps_bus", 1)
  m:run(2)
  local p = m:profile(3, { z80 = true })
  for _, frame in ipairs(p.frames) do
    assert(frame.z80_held > m.frame_cycles - 200 and frame.z80_held <= m.frame_cycles, frame.z80_held)
    assert(frame.z80_busy < 100, frame.z80_busy)
  end
end)

test("the Z80's functions take the cycles of its manual", function(m)
  local p = m:profile(5, { z80 = true })
  local mix, handler = p:cycles("z80:0x0020"), p:cycles("z80:0x0038")
  assert_equal({ mix.calls, mix.min, mix.max }, { 5, MIX, MIX })
  assert_equal({ handler.calls, handler.min, handler.max }, { 5, HANDLER, HANDLER })
  -- A hold starts between two instructions.
  assert(math.abs(p:cycles("z80:(stalls)").self / 5 - HOLD * 7 / 15) < 13)
end)

test("its polls are no load", function(m)
  local p = m:profile(5, { z80 = true })
  local busy = p:cycles("z80_busy")
  -- A poll is known by its second turn, after the frame's start, the interrupt, the mixing and the hold.
  assert(busy.min > MIX + HANDLER and busy.max < MIX + HANDLER + 4 * 3 * 29, busy.max)
  assert_equal(busy.total + p:cycles("z80:(waiting)").self + p:cycles("z80:(stalls)").self, 5 * FRAME)
  p:budget("z80_busy", "4%")
  assert_fails(function() p:budget("z80_busy", "2%") end, "(budget 1,194)")
end)

test("symbols name its functions, for budgets too", function(m)
  local p = m:profile(3, { z80_symbols = SYMBOLS })
  p:budget("z80:mix", MIX)
  p:budget("z80:vblank", { per_frame = HANDLER })
  assert_fails(function() p:budget("z80:mix", MIX - 1) end, "z80:mix took 1,312 cycles in frame 21")
  assert_fails(function() p:budget("z80_busy", 1000) end, "1,312 in mix")
  assert_fails(function() p:budget("z80:mxi", 1) end, 'did you mean "mix"')
  assert_fails(function() m:profile(1, { z80_symbols = "missing.sym" }) end, "missing.sym")
end)

test("it is followed through its own resets, the console's, and another profile", function(m)
  local p = m:profile(function()
    m:set("restarts_z80", 1)
    m:profile(3)
    m:call("hold_bus")
    m:reset()
    m:run(20)
    m:power_cycle()
    m:run(20)
  end, { z80 = true })
  local mix = p:cycles("z80:0x0020")
  assert(mix.calls > 20, mix.calls)
  assert_equal({ mix.min, p.frames[43].z80_held }, { MIX, HOLD })
  assert(p.frames[43].z80_busy > MIX and p.frames[43].z80_busy < 2 * MIX)
end)

test("following the Z80 changes no figure of the 68000", function(m)
  local with
  local without = m:profile(function() with = m:profile(4, { z80 = true }) end)
  assert_equal(with:cycles("send_art"), without:cycles("send_art"))
  assert_equal(with:cycles("frame"), without:cycles("frame"))
end)

rom "../../build/roms/dma_gba.gba"

test("other consoles have no second CPU", function(m)
  assert_fails(function() m:profile(1, { z80 = true }) end, "only the Mega Drive")
  assert_fails(function() m:profile(5):budget("z80_held", 1) end, "only the Mega Drive")
end)
