-- Budgets on what reaches the screen: new pictures, and transfers within the vertical blank.

rom "../../build/roms/voxel_hires.gba"

test("a game that draws on every second frame holds 30 pictures a second, and not 60", function(m)
  m:hold("up+left")
  m:run(20)
  local p = m:profile(21)
  m:release()
  m:run(5)
  p:budget("picture_rate", 30)
  p:budget("picture_rate", { mean = 30 })
  assert_fails(function() p:budget("picture_rate", 31) end, "the longest wait for one was 2 frames")
  assert_fails(function() p:budget("picture_rate", { mean = 40 }) end, "40 a second on average")
  assert_fails(function() p:budget("picture_rate", 120) end, "shows 60 frames a second")
  m:power_cycle()
  assert_fails(function() p:budget("picture_rate", 30) end, "power-cycled")
end)

rom "../../build/roms/crash_md.bin"

test("one slow frame breaks the picture rate, and is named", function(m)
  m:run(20)
  m:hold("right")
  m:run(2)
  m:profile(10):budget("picture_rate", 60)
  local p = m:profile(function()
    m:run(4)
    m:release()
    m:press("up+a", 1)
    m:hold("right")
    m:run(8)
  end)
  assert_fails(function() p:budget("picture_rate", 60) end, "in slow_work")
end)

rom "../../build/roms/timing_md.bin"

test("a transfer that outlasts the blank is late", function(m)
  m:run(10)
  m:write_u32("work", m:address("poll_dma"))
  m:run(2)
  local p = m:profile(4)
  assert_equal(p.late_transfers, 4)
  p:budget("late_transfers", 4)
  assert_fails(function() p:budget("late_transfers", 3) end, "ran past the vertical blank in 4 of 4 frames")
end)

rom "../../build/roms/scroll.bin"

test("transfers at the start of the blank are not", function(m)
  m:run(60)
  m:hold("right")
  m:profile(20):budget("late_transfers", 0)
end)
