-- Profiles of routines whose cost is known: roms/megadrive/probes/planted.S has the sums.
rom "../../build/roms/timing_md.bin"

setup(function(m)
  m:run_until_call("wait_by_flag", 60)
end)

local function plant(m, work, wait)
  m:write_u32("work", m:address(work))
  m:write_u32("wait", m:address(wait or "wait_by_flag"))
  m:run(3)
end

local function profile(m, work, wait)
  plant(m, work, wait)
  return m:profile(function() m:run(10) end)
end

local function assert_cost(p, name, cycles)
  assert_equal(p:cycles(name).min, cycles)
  assert_equal(p:cycles(name).max, cycles)
end

test("a loop costs what the manual says, and one cycle over fails its budget", function(m)
  local p = profile(m, "counted_loop")
  assert_cost(p, "counted_loop", 14028)
  assert_equal(p:cycles("counted_loop").calls, 10)
  p:budget("counted_loop", 14028)
  assert_fails(function() p:budget("counted_loop", 14027) end, "14,028")
end)

test("a tail call belongs to its caller", function(m)
  local p = profile(m, "tail_caller")
  assert_cost(p, "tail_caller", 14044)
  assert_cost(p, "counted_loop", 14028)
end)

test("recursion is counted once in a total", function(m)
  local p = profile(m, "start_recursion")
  assert_equal(p:cycles("recurse").calls, 50)
  assert_equal(p:cycles("recurse").max, 214)
  assert_equal(p:cycles("recurse").total, 2140)
end)

test("code in RAM has its name", function(m)
  assert_cost(profile(m, "loop_in_ram"), "loop_in_ram", 1028)
end)

test("the tree finds its feet after a longjmp", function(m)
  local p = profile(m, "jump_out")
  assert_cost(p, "jump_out", 14148)
  assert_cost(p, "counted_loop", 14028)
  assert(p:cycles("dive_deeper").total < 1000)
end)

test("interrupts are not charged to the function that they break into", function(m)
  plant(m, "lines_on")
  local p = profile(m, "long_loop")
  assert_cost(p, "long_loop", 60028)
  assert(p:cycles("hblank_handler").calls > 500)
  assert_equal(p.lag_frames, 0)
end)

test("KDebug's timer is a section", function(m)
  local p = profile(m, "timed_section")
  assert(p:cycles("timer").max > 14028)
  p:budget("timer", 14100)
end)

for _, wait in ipairs { "wait_by_halt", "wait_by_flag", "wait_by_register", "wait_by_line", "wait_by_calls" } do
  test(wait .. " is waiting, and a slow frame lags", function(m)
    local p = profile(m, "counted_loop", wait)
    p:budget("frame", 15000)
    assert_fails(function() p:budget("frame", 14028) end, "frame")
    assert_equal(profile(m, "slow_frame", wait).lag_frames, 5)
  end)

  test(wait .. " costs no more when the game gets faster", function(m)
    local slower = profile(m, "long_loop", wait):cycles(wait).max
    assert_equal(profile(m, "do_nothing", wait):cycles(wait).max, slower)
  end)
end
