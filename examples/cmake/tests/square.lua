-- There is no `rom` line: CMakeLists.txt names the ROM, which lies in the build folder.
setup(function(m)
  m:run_until_call("draw_square", 60)
end)

test("moves right within budget", function(m)
  m:hold("right")
  local p = m:profile(100)

  assert_equal(m:s16("square_x"), 100)
  m:golden("screen")
  p:budget("draw_square", 16000)
end)

test("stops at the left edge", function(m)
  m:press("left", 10)
  assert_equal(m:s16("square_x"), 0)
end)
