-- Inlined functions, a compiler's helpers and assembly labels, in profiles and budgets.

local function line_of(mark)
  local number = 0
  for line in io.lines("../../roms/inlined/main.c") do
    number = number + 1
    if line:find(mark, 1, true) then return "main.c:" .. number end
  end
end

local function suite(console, file)
  rom("../../build/roms/" .. file)
  local function case(name, body)
    test(console .. ": " .. name, function(m)
      m:run_until_call("update")
      m:run(2)
      body(m)
    end)
  end

  case("a helper's cycles are blamed on the line that calls it", function(m)
    local p = m:profile(function()
      m:run(4)
      m:write_u16("products", 4)
      m:run(3)
    end)
    local helper = ({ megadrive = "__mulsi3", gba = "__udivsi3", msx = "_divulong" })[console]
    local texts = { " in scale < update", "most at " .. line_of("the helper's line"), "calls of " .. helper }
    for _, text in ipairs(texts) do
      assert_fails(function() p:budget("update", 10) end, text)
    end
  end)

  if console == "msx" then return end

  case("each call counts once, be it inlined, nested, unrolled or called", function(m)
    m:write_u16("mixes", 5)
    m:write_u16("turns", 20)
    local p = m:profile(10)
    assert_equal(p:cycles("mix").calls, 10 * 5 * 3)
    assert_equal(p:cycles("stir").calls, 10 * (5 * 3 + 4))
    assert_equal(p:cycles("spin").calls, 10 * 2)
    assert_equal(p:cycles("mix").total - p:cycles("mix").self < p:cycles("stir").total, true)
  end)

  case("an inlined loop costs what the same loop costs when it is called", function(m)
    m:write_u16("turns", 1000)
    local spin = m:profile(3):cycles("spin")
    assert(spin.min > 4000 and spin.max - spin.min < 100, spin.min .. " to " .. spin.max)
    assert_fails(function() m:profile(3):budget("spin", 4000) end, "most at main.c:")
  end)

  case("a frame that ends inside an inlined call does not lengthen another", function(m)
    m:write_u16("mixes", 5)
    local calm = m:profile(3):cycles("stir").max
    m:write_u16("mixes", 5000)
    local p = m:profile(40)
    assert(p.lag_frames > 20)
    assert(p:cycles("stir").max <= calm + 4, p:cycles("stir").max .. " against " .. calm)
  end)

  case("an inlined function can be listed, or named as idle", function(m)
    m:write_u16("mixes", 5)
    assert_equal(m:profile(4, { functions = { "mix" } }):cycles("mix").total, m:profile(4):cycles("mix").total)
    assert_equal(m:profile(4, { idle = { "wait_for_frame" } }):cycles("console_wait").max, 0)
    m:run_ticks(3, { idle = { "wait_for_frame" } })
    assert_fails(function() m:profile(1):budget("stirr", 9) end, 'did you mean "stir"?')
  end)
end

suite("megadrive", "inlined_md.bin")
suite("gba", "inlined_gba.gba")
suite("msx", "inlined_msx.rom")

for _, file in ipairs({ "unmarked_md.bin", "unmarked_gba.gba" }) do
  rom("../../build/roms/" .. file)

  test(file .. ": where the DWARF has no entries, profiles and hooks count calls as the game does", function(m)
    m:run_until_call("update")
    m:run(2)
    m:write_u16("turns", 7)
    local hooked = { flipped = 0, hoisted = 0, looping = 0, nested = 0, rare = 0, rotated = 0, switched = 0 }
    for name in pairs(hooked) do
      m:write_u16(name .. "_calls", 0)
      m:on_call(name, function() hooked[name] = hooked[name] + 1 end)
    end
    local p = m:profile(4)
    for name, calls in pairs(hooked) do
      assert(calls >= 4, name)
      assert_equal(calls, m:u16(name .. "_calls"), name)
      assert_equal(p:cycles(name).calls, calls, name)
    end
  end)
end

rom("../../build/roms/routines_msx.rom")

test("a label that is only jumped to belongs to its routine", function(m)
  m:run_until_call("draw")
  local p = m:profile(5)
  local clear = p:cycles("clear")
  assert_equal(clear.calls, 5)
  assert_equal(clear.total - clear.self, p:cycles("finish").total)
  assert_equal(p:cycles("finish").calls, 5)
  assert_equal(p:cycles("next_row").calls, 0)
end)
