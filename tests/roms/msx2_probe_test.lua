-- The MSX through the Lua calls, on its smallest ROM. These hold on every emulator.
rom "../../build/roms/crash_msx.rom"

setup(function(m)
  m:run_until_call("update", 400)
end)

test("the joystick moves the square", function(m)
  m:hold("right+down")
  m:run(20)
  assert_equal(m:u8("player_x"), 160)
  m:golden("screen")
  m:golden("palette", m:view("palette"))
  assert(m:view("page0"):crop(0, 0, 256, 212) == m:view("screen"))
end)

test("a slow frame lags, and names its function", function(m)
  local calm = m:profile(function() m:run(10) end)
  assert_equal(calm.lag_frames, 0)
  local slow = m:profile(function()
    m:press("right+a+b", 1)
    m:run(5)
  end)
  assert(slow.lag_frames > 0)
  assert_equal(slow:cycles("slow_work").calls, 1)
end)
