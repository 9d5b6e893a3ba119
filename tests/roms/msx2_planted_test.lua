-- The call tree on the MSX's planted cases. Cycles are Zilog's T-states, plus the MSX's one for each opcode fetch.
local NOP, LD_R_N, DEC, JP, CALL, RET = 5, 8, 5, 11, 18, 11

rom "../../build/roms/flow_msx.rom"

setup(function(m)
  m:run_until(function() return m:u16("ticks") == 3 and m:u16("wait") == m:address("wait_by_halt") end, 600)
end)

local function profile(m, work, options)
  m:write_u16("work", m:address(work))
  m:run(4)
  return m:profile(4, options)
end

-- Each case holds with the whole tree, and with the fast tap that follows only listed functions.
local function both_ways(name, work, functions, check)
  test(name, function(m) check(profile(m, work)) end)
  test(name .. ", listed", function(m) check(profile(m, work, { functions = functions, idle = "wait_by_halt" })) end)
end

both_ways("a tail call belongs to its caller", "tail_caller", { "tail_caller", "leaf" }, function(p)
  assert_equal(p:cycles("leaf").max, NOP + RET)
  assert_equal(p:cycles("tail_caller").max, NOP + JP + NOP + RET)
  assert_equal(p:cycles("tail_caller").self, 4 * (NOP + JP))
end)

both_ways("a recursion is counted once in a total", "recurse_four", { "recurse" }, function(p)
  local recurse = p:cycles("recurse")
  assert_equal(recurse.calls, 4 * 4)
  assert_equal(recurse.max, 4 * (DEC + RET) + 3 * CALL + JP)
  assert_equal(recurse.total, 4 * recurse.max)
end)

both_ways("a slow function lags, and is not charged for the interrupt in it", "slow", { "slow" }, function(p)
  assert_equal(p:cycles("slow").max, 11 + 3000 * (7 + 5 + 5) + 2999 * 13 + 8 + RET)
  assert_equal(p.lag_frames, 2)
end)

for _, wait in ipairs({ "wait_by_halt", "wait_by_flag", "wait_by_register" }) do
  test(wait .. " is waiting", function(m)
    m:write_u16("wait", m:address(wait))
    local p = profile(m, "counted_loop")
    p:budget("frame", "20%")
    p:budget(wait, { per_frame = 200 })
  end)
end

rom("../../build/roms/banks_msx.rom", { options = { mapper = "ASCII8SRAM8" } })

test("two banks' functions at one address are two functions", function(m)
  m:run_until(function() return m:u8("answers+1") == 33 end, 600)
  local p = m:profile(3)
  assert_equal(p:cycles("in_bank_2").total, 3 * (LD_R_N + RET))
  assert_equal(p:cycles("in_bank_3").total, 3 * (LD_R_N + CALL + RET + NOP + RET))
end)
