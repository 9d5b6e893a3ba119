-- What a frame's work takes on a console, against cycle-accurate emulators.

-- The `timed` of load_gba.gba on NanoBoyAdvance: each loop with its data, under each of SETTINGS.
local SETTINGS = { 0x4317, 0x4018, 0x4000, 0x0317, 0x0000 }
local LOOPS = {
  { "shifts iwram thumb",          4448,  4244,  6455,  6259,  8269 },
  { "shifts iwram arm",            8456,  8252, 12475, 10273, 14293 },
  { "multiplies iwram thumb",      3648,  3444,  5255,  5457,  7069 },
  { "multiplies iwram arm",        6856,  6652, 10075,  8673, 11893 },
  { "words iwram thumb",           4046,  3842,  4652,  5257,  6469 },
  { "words iwram arm",             5256,  5052,  7675,  7673, 10093 },
  { "words ewram thumb",           4847,  4643,  5453,  6257,  7469 },
  { "words ewram arm",             6053,  5849,  7675,  8673, 11093 },
  { "words rom thumb",             5447,  4843,  6852,  6257,  7869 },
  { "words rom arm",               7056,  6452,  9875,  8673, 11493 },
  { "fields iwram thumb",          8646,  8042, 10655, 11057, 14069 },
  { "fields iwram arm",           12656, 12052, 18275, 16273, 21893 },
  { "fields ewram thumb",          9446,  8842, 11055, 11857, 14869 },
  { "fields ewram arm",           12656, 12052, 18275, 17073, 22693 },
  { "fields rom thumb",           11046,  9642, 13855, 12257, 15669 },
  { "fields rom arm",             15456, 14052, 21475, 17473, 23493 },
  { "blocks ewram thumb",         12047, 11843, 12653, 13457, 14669 },
  { "blocks ewram arm",           13253, 13049, 14467, 15873, 18293 },
  { "blocks rom thumb",           11447, 10843, 13853, 12257, 15069 },
  { "blocks rom arm",             13053, 12449, 16267, 14673, 18693 },
  { "blocks rom thumb in iwram",   9829,  9629, 11429,  9829, 11429 },
  { "blocks rom arm in iwram",     9829,  9629, 11429,  9829, 11429 },
  { "stores vram thumb",           3248,  3044,  4655,  4657,  6069 },
  { "stores vram arm",             6056,  5852,  8875,  7473, 10293 },
  { "branches iwram thumb",       10048,  9444, 14455, 12857, 17269 },
  { "branches iwram arm",         18856, 18252, 27675, 21673, 30493 },
  { "branches ewram thumb",       12448, 11844, 15255, 15857, 20269 },
  { "branches ewram arm",         19656, 19052, 27675, 24673, 33493 },
  { "calls ewram thumb",          11648, 10844, 14455, 13657, 17269 },
  { "calls ewram arm",            16856, 16052, 22875, 20073, 26893 },
  { "transfers ewram thumb",      28447, 27443, 30653, 31857, 35669 },
  { "transfers ewram arm",        31453, 30449, 35467, 37873, 44693 },
  { "transfers rom thumb",        27448, 26044, 34255, 29057, 36069 },
  { "transfers rom arm",          33456, 32052, 43275, 35073, 45093 },
}
-- Once its buffer has filled, NanoBoyAdvance serves every fetch in one cycle until the next branch, which is more than
-- the cartridge can deliver. These figures are from a build whose buffer empties again.
local WITH_BOUNDED_BUFFER = {
  ["blocks ewram thumb"] = { [3] = 12852 },
  ["blocks ewram arm"] = { [3] = 14666 },
  ["blocks rom thumb"] = { [3] = 14052 },
  ["blocks rom arm"] = { [3] = 16466 },
  ["transfers ewram arm"] = { [1] = 32456, [2] = 31452, [3] = 37675 },
}
local FRAME = 280896

local function position_of(name)
  for position, loop in ipairs(LOOPS) do
    if loop[1] == name then return position end
  end
end

-- The loop runs so many times in each frame.
local function repeat_loop(m, name, repeats)
  m:run(#SETTINGS * #LOOPS)
  m:set("chosen_loop", position_of(name) - 1)
  m:set("repeats", repeats)
  m:run(1)
end

rom "../../build/roms/load_gba.gba"
setup(function(m)
  m:allow_hazard("bad_register", "time_loop") -- 0x4018 is too fast for a flash cart
  m:run_until_call("run_all")
end)

test("loops in the cartridge take what they do on NanoBoyAdvance", function(m)
  local p = m:profile(#SETTINGS * #LOOPS)
  assert_equal(m:get("runs"), #p.frames)
  local timed = m:get("timed")
  for run, frame in ipairs(p.frames) do
    local setting, loop = (run - 1) // #LOOPS + 1, LOOPS[(run - 1) % #LOOPS + 1]
    local expected = (WITH_BOUNDED_BUFFER[loop[1]] or {})[setting] or loop[1 + setting]
    local estimate = timed[run] + frame.console_busy - frame.busy
    -- The cycle in which a DMA takes the bus is not modelled.
    local tolerance = loop[1]:find("transfers") and expected // 100 or 2
    assert(math.abs(estimate - expected) <= tolerance,
      ("%s, WAITCNT %04X: %d, and not %d"):format(loop[1], SETTINGS[setting], estimate, expected))
  end
end)

test("a frame budget holds the console's figure, and p:cycles gives both", function(m)
  repeat_loop(m, "words ewram thumb", 40)
  local p = m:profile(3)
  local busy, on_console = p:cycles("frame").max, p:cycles("console_busy").max
  assert(on_console > 1.5 * busy and on_console < FRAME, on_console)
  assert_equal(p.console_lag_frames, 0)
  p:budget("frame", on_console)
  p:budget("lag_frames", 0)
  assert_fails(function() p:budget("frame", on_console - 1) end, "on a console")
  assert_fails(function() p:budget("frame", { mean = busy }) end, "words_ewram_thumb")
end)

test("a frame that fits only in the emulator is lag to every budget", function(m)
  repeat_loop(m, "words ewram thumb", 70)
  local p = m:profile(3)
  assert(p:cycles("frame").max < 0.8 * FRAME)
  assert_equal(p.lag_frames, 0)
  assert_equal(p.console_lag_frames, 3)
  p:budget("lag_frames", 3)
  assert_fails(function() p:budget("frame", "200%") end, "would lag on a console")
  assert_fails(function() p:budget("lag_frames", 2) end, "3 of 3 frames would lag on a console")
end)

test("it also slows the ticks", function(m)
  repeat_loop(m, "words ewram thumb", 70)
  local p = m:profile(12)
  assert(p.tick_rate > 59)
  p:budget("tick_rate", 30)
  p:budget("tick_rate", { mean = 30 })
  assert_fails(function() p:budget("tick_cycles", "100%") end, "budget exceeded")
  assert_fails(function() p:budget("tick_rate", 60) end, "29.9 ticks a second on a console")
  assert_fails(function() p:budget("tick_rate", { mean = 40 }) end, "on a console")
end)

test("work that the emulator overcharges takes less on a console", function(m)
  repeat_loop(m, "shifts iwram thumb", 40)
  local p = m:profile(3)
  p:budget("frame", p:cycles("frame").max * 9 // 10)
end)

test("a function that is named as idle adds nothing", function(m)
  repeat_loop(m, "words ewram thumb", 40)
  local frame = m:profile(2, { idle = "time_loop" }).frames[2]
  assert_equal(frame.console_busy, frame.busy)
end)

test("listed functions, hooks and the test's own calls leave the figure as it is", function(m)
  repeat_loop(m, "calls ewram thumb", 20)
  local function excess(p)
    return p:cycles("console_busy").total - p:cycles("frame").total
  end
  local plain = excess(m:profile(4))
  assert_equal(excess(m:profile(4, { functions = "time_loop" })), plain)
  assert_equal(excess(m:profile(function()
    m:run(2)
    m:call("words_ewram_thumb", m:address("ewram"), m:address("ewram"))
    m:run(2)
  end)), plain)
  m:on_call("calls_ewram_thumb", function() end)
  m:on_write("ewram", function() end)
  assert_equal(excess(m:profile(4)), plain)
end)

rom "../../build/roms/timing_md.bin"

test("the Mega Drive adds refresh to the cycles that its CPU runs", function(m)
  m:run_until_call("wait_by_flag", 60)
  m:write_u32("work", m:address("long_loop"))
  m:run(3)
  local p = m:profile(4)
  -- The manual's figure, and 2 in every 128, whether or not this build of the core has them already.
  local loop = p:cycles("long_loop").mean + p:cycles("console_busy").mean - p:cycles("frame").mean
  assert(math.abs(loop - 60028 * 130 // 128) < 60, loop)
end)

rom "../../build/roms/crash_msx.rom"

test("on the MSX it is the emulator's figure", function(m)
  m:run(200)
  for _, frame in ipairs(m:profile(3).frames) do
    assert(frame.busy > 0)
    assert_equal(frame.console_busy, frame.busy)
  end
end)
