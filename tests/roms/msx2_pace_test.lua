-- Movement by JIFFY: ten seconds take a ship the same distance, whatever the picture rate.
local JIFFY, CPU_HERTZ, TICK_CYCLES = 0xFC9E, 3579545, 59736

local function start(m)
  m:run_until_call("pace_ticks", 600)
end

-- The ship's place is brought up to date once a picture, so the clock starts and stops on one.
local function next_move(m)
  local before = m:u16("distance")
  m:run_until(function() return m:u16("distance") ~= before end, 60)
  return m:u16("distance"), m.frame
end

local function race(m, objects, jiffy)
  m:write_u8("object_count", objects)
  if jiffy then m:write_u16(JIFFY, jiffy) end
  m:run(30)
  local from, first_frame = next_move(m)
  local frames_a_picture = select(2, next_move(m)) - first_frame
  assert(objects == 1 and frames_a_picture == 1 or frames_a_picture >= 4, "40 objects must slow the pictures down")
  m:run(first_frame + 10 * CPU_HERTZ // m.frame_cycles - m.frame)
  local to, last_frame = next_move(m)
  assert(not jiffy or m:u16(JIFFY) < jiffy, "JIFFY must wrap")

  local seconds = (last_frame - first_frame) * m.frame_cycles / CPU_HERTZ
  local in_ten_seconds = (to - from) * 10 / seconds
  assert(math.abs(in_ten_seconds - 10 * CPU_HERTZ / TICK_CYCLES) < 1, in_ten_seconds .. " pixels, not 599")
end

for _, region in ipairs { "ntsc", "pal" } do
  local rate = region == "pal" and "50 Hz" or "60 Hz"
  rom("../../build/roms/layers_pace.rom", { region = region })
  setup(start)
  test("1 object at " .. rate, function(m) race(m, 1) end)
  test("40 objects at " .. rate, function(m) race(m, 40) end)
  test("40 objects at " .. rate .. " across the wrap", function(m) race(m, 40, 0xFF00) end)
end
