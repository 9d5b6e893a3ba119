-- The GBA's input, memory, log, battery and crashes.
rom "../../build/roms/crash_gba.gba"

setup(function(m) m:run_until(function() return m:u16("ticks") > 0 end, 10) end)

test("the pad moves the square", function(m)
  m:press("right+down", 20)
  assert_equal(m:s16("player_x"), 132)
  assert_equal(m:view("sprites"):pixel(132, 92), m:view("screen"):pixel(132, 92))
  m:golden("screen")
  m:golden("tiles", m:view("tiles"):crop(0, 0, 32, 8))
  assert_equal(m:tile("bg0", 2, 0).index, 1)
end)

test("each button is the one that it is called", function(m)
  for bit, name in ipairs { "a", "b", "select", "start", "right", "left", "up", "down", "r", "l" } do
    m:hold(name)
    m:run(2)
    assert_equal(m:u16("buttons"), 1 << bit - 1)
    m:release()
  end
end)

test("writes to registers and colours reach the picture", function(m)
  m:write_u16(0x04000010, 300)
  m:write_u8(0x05000005, 0)
  m:write_u8(0x05000004, 31)
  m:run(1)
  assert_equal(m:scroll("bg0"), 300 - 256)
  assert_equal(m:view("screen"):pixel(4, 0), 0xFF0000)
  assert_fails(function() m:write_u8(0x08000000, 1) end, "ROM")
  assert_fails(function() m:u8(0x01000000) end, "no memory at 0x1000000")
  assert_fails(function() m:view("page0") end, "mode 0 has no page0; it has bg0, bg1, bg2, bg3")
end)

test("debug prints are the log, even in a flood", function(m)
  m:press("start")
  assert_equal(table.concat(m:log(), "|"), "ready|start pressed")
  m:press("l+r", 200)
  assert_equal(m:log()[#m:log()], "flood")
end)

test("the battery starts blank and outlasts a power cycle", function(m)
  m:press("left", 12)
  assert_equal(m:battery():byte(1), 0xFF)
  m:press("select")
  assert_equal(m:battery():byte(1), 100)
  m:power_cycle()
  m:run(5)
  assert_equal(m:s16("player_x"), 100)
end)

test("the log starts again at a power cycle", function(m)
  m:power_cycle()
  assert_equal(m:log(), {})
  m:run(5)
  assert_equal(m:log(), { "ready" })
end)

test("run_until_call stops in the frame of the call", function(m)
  assert_fails(function() m:run_until_call("slow_work", 5) end, "was not called")
  m:hold("up+a")
  local frame = m.frame
  m:run_until_call("spin", 5)
  assert_equal(m.frame, frame + 1)
end)

for _, crash in ipairs {
  { "an illegal instruction", "down+b", "illegal instruction at 0x%x+ in check_combinations" },
  { "a jump to where there is no memory", "right+r", "jump into nothing at 0x%x+ in check_combinations" },
  { "a jump past the ROM's end", "right+l+b", "jump into nothing at 0x%x+ in check_combinations" },
  { "a call of a null pointer", "left+b", "jump into nothing at 0x%x+ in check_combinations" },
  { "a reset by the BIOS", "up+b", "reset itself at 0x%x+ in check_combinations" },
  { "a jump to the cartridge's start", "up+l", "reset itself at 0x%x+ in check_combinations" },
  { "a call of abort", "down+r", "fatal call of abort" },
} do
  for _, profiled in ipairs { false, true } do
    test(crash[1] .. " is a crash" .. (profiled and " in a profile" or ""), function(m)
      local before, frame = m:view("bg0"):crop(0, 0, 64, 64), m.frame
      m:hold(crash[2])
      local message = assert_fails(function() m[profiled and "profile" or "run"](m, 50) end, "crashed")
      assert(message:find(crash[3]), message)
      assert_equal(m.frame, frame + 1)
      assert(m:view("screen"):crop(0, 0, 64, 64) == before)
    end)
  end
end

test("the reset buttons and the console's own reset are no crash", function(m)
  m:press("right", 5)
  m:press("a+b+start+select", 1)
  m:run(5)
  assert_equal(m:s16("player_x"), 112)
  m:press("right", 5)
  assert_equal(m:profile(function()
    m:run(1)
    m:reset()
    m:run(5)
  end):cycles("draw_player").max < 200, true)
  assert_equal(m:s16("player_x"), 112)
end)

test("an allowed crash lets the profile go on", function(m)
  m:allow_crash("bad_jump")
  m:allow_crash("illegal_instruction")
  m:hold("right+r")
  assert_equal(#m:profile(3).frames, 3)
end)
