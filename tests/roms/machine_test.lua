-- The Lua calls for time, input and memory, on a ROM whose camera moves 2 px for each frame of input.
rom "../../build/roms/scroll.bin"

local start

local function moved(m)
  return m:s32("camera_x") - start
end

setup(function(m)
  m:run(60)
  start = m:s32("camera_x")
end)

test("hold runs nothing, and lasts until release", function(m)
  m:hold("Right")
  assert_equal(m.frame, 60)
  m:run(10)
  m:release("right")
  m:run(10)
  assert_equal(moved(m), 20)
end)

test("press runs its frames down and two up", function(m)
  m:press("right")
  assert_equal({ m.frame, moved(m) }, { 64, 4 })
  m:press("right", 5)
  assert_equal({ m.frame, moved(m) }, { 71, 14 })
end)

test("run_until checks before it runs", function(m)
  m:run_until(function() return true end, 0)
  assert_equal(m.frame, 60)
  m:hold("right")
  m:run_until(function() return moved(m) == 30 end, 100)
  assert_equal(m.frame, 75)
end)

test("run_until refuses a variable that is 0, which Lua would take for true", function(m)
  m:write_s32("camera_x", 0)
  assert_fails(function() m:run_until(function() return m:s32("camera_x") end) end, "0, which is true in Lua")
end)

test("run_until_call stops in the frame of the call, and fails at its limit", function(m)
  m:run_until_call("scroller_move", 10)
  assert_equal(m.frame, 61)
  assert_fails(function() m:run_until_call("main", 3) end, "main was not called in 3 frames")
end)

test("a hook runs after each frame until it is stopped, and cannot run frames", function(m)
  local seen = {}
  local stop = m:each_frame(function() seen[#seen + 1] = m.frame end)
  m:press("a", 1)
  stop()
  m:run(5)
  assert_equal(seen, { 61, 62, 63 })
  m:each_frame(function() m:run(1) end)
  assert_fails(function() m:run(1) end, "a hook cannot run frames")
end)

test("memory is in the console's byte order", function(m)
  m:write_s32("camera_x", -0x01020305)
  assert_equal(m:bytes("camera_x", 4), "\xFE\xFD\xFC\xFB")
  assert_equal({ m:u8("camera_x+1"), m:s8("camera_x+1") }, { 0xFD, -3 })
  assert_equal({ m:u16(m:address("camera_x") + 2), m:s16("camera_x+2") }, { 0xFCFB, -0x305 })
  assert_equal(m:u32("camera_x"), 0xFEFDFCFB)
  assert_equal(m:bytes(0x100, 4), "SEGA")
  assert_fails(function() m:vram(0xFFFF, 2) end, "pass the end of video memory")
end)

test("a reset goes on counting frames, and a power cycle starts again", function(m)
  local first = m:view("screen")
  m:press("right", 20)
  assert(m:view("screen") ~= first)
  m:reset()
  m:run(60)
  assert_equal({ m.frame, moved(m) }, { 142, 0 })
  m:power_cycle()
  m:run(60)
  assert_equal({ m.frame, m:view("screen") }, { 60, first })
end)

test("a crop holds the pixels of its place", function(m)
  local screen = m:view("screen")
  local part = screen:crop(100, 150, 30, 20)
  assert_equal({ part.width, part.height, part:pixel(29, 19) }, { 30, 20, screen:pixel(129, 169) })
  assert_fails(function() screen:crop(300, 0, 21, 1) end, "not inside")
  assert_fails(function() screen:pixel(320, 0) end, "320 is not from 0 to 319")
end)

test("a column is its tiles from the top", function(m)
  local column = m:column("plane_a", 5)
  assert_equal(#column, 32)
  assert_equal(column[21], m:tile("plane_a", 5, 20))
  assert_fails(function() m:tile("plane_a", 64, 0) end, "no cell at column 64")
end)
