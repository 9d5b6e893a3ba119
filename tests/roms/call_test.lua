-- m:call, on one program that is built for each console.

local function weighed(a, b, c, d, e, f)
  return a + 2 * b + 4 * c + 8 * d + 16 * e + 32 * f
end

local function suite(console, file)
  rom("../../build/roms/" .. file)

  setup(function(m)
    m:run_until_call("award", 600)
    m:run(2)
  end)

  local function case(name, body)
    test(console .. ": " .. name, body)
  end

  case("integers of every size reach their parameters, and results keep their signs", function(m)
    assert_equal(m:call("add", 300, -1000), -700)
    assert_equal(m:call("subtract_bytes", 3, 5), 254)
    assert_equal(m:call("add_long", 0xF0000000, 200), 0xF00000C8)
    assert_equal(m:call("add_word_and_byte", 1000, -3), 997)
    assert_equal(m:call("count_lives"), 3)
    assert_equal(m:call("sum", 3, 100, -20, 3), 83)
    assert_equal(m:call("is_warm", console == "MSX" and 0 or "RED", true), true)
    assert_equal(m:call("is_warm", 2, true), false)
    if console ~= "MSX" then assert_equal(m:call("add_wide", -1, 1 << 40, -(1 << 33)), (1 << 40) - (1 << 33) - 1) end
  end)

  case("each convention places many arguments", function(m)
    local arguments = { -7, -3000, -1000000, 200, 60000, 99 }
    assert_equal(m:call("weigh", table.unpack(arguments)), weighed(table.unpack(arguments)))
    assert_equal(m:call("weigh_on_stack", table.unpack(arguments)), weighed(table.unpack(arguments)))
    assert_equal(m:call("halve_on_stack", 201), 100)
    local options = { convention = console == "MSX" and "z88dk_fastcall" or nil }
    assert_equal(m:call("double_fast", 0x12345678, options), 0x2468ACF0)
    assert_equal(m:call("subtract_bytes", 3, 5, { types = { "u8", "u8" }, result = "s8" }), -2)
  end)

  case("pointers and strings", function(m)
    assert_equal(m:call("move", m:address("origin"), -10), m:address("origin"))
    assert_equal(m:get("origin.x"), -7)
    assert_equal(m:call("matching_length", "hedgehog", "hedge"), 5)
    assert_equal(m:call("matching_length", "", "a"), 0)
  end)

  case("the cycles are those of a profile", function(m)
    local result, cycles = m:call("churn", 400)
    assert_equal(result, nil)
    m:set("job", 4)
    local profiled = m:profile(10):cycles("churn").max
    -- In a frame, the Mega Drive's bus and the MSX's interrupts fall at other points of the loop.
    assert(math.abs(cycles - profiled) <= profiled // 500, cycles .. " against " .. profiled)
  end)

  case("the game goes on with only the function's own effects", function(m)
    local frame, ticks, pc = m.frame, m:get("ticks"), m:register("pc")
    for _ = 1, 20 do m:call("churn", 2000) end
    m:call("award", 5)
    assert_equal({ m.frame, m:get("ticks"), m:register("pc") }, { frame, ticks, pc })
    m:run(10)
    assert_equal({ m:get("ticks"), m:get("score"), m:get("churned") }, { ticks + 10, 15, 40000 })
  end)

  case("a second run repeats a call", function(m)
    m:call("award", 5)
    m:run(3)
    assert_equal(m:last_write("score").value, 15)
  end)

  case("a crash, a hazard and an endless loop are reported as such, and the game goes on", function(m)
    local ticks = m:get("ticks")
    local message = assert_fails(function() m:call("crash") end, "the call of crash crashed: ")
    assert(message:find("backtrace: .*fall.* < crash %(main.c:%d+%) < %(the test%)"), message)
    message = assert_fails(function() m:call("spoil") end, "rom_write")
    assert(message:find("backtrace: mark %(main.c:%d+%) < spoil %(main.c:%d+%) < %(the test%)"), message)
    assert_fails(function() m:call("spin") end, "endless loop: hang")
    m:run(5)
    assert_equal(m:get("ticks"), ticks + 5)
  end)

  case("a slip is refused", function(m)
    local function refused(text, ...)
      local ok, message = pcall(m.call, m, ...)
      assert(not ok and message:find(text, 1, true), message)
    end
    refused('did you mean "add"', "ad", 1, 2)
    refused("add takes 2 arguments, not 1", "add", 1)
    refused("argument 2 of subtract_bytes: 256 does not fit", "subtract_bytes", 1, 256)
    refused("takes no string", "add", "1", 2)
    refused("may take 1,024 bytes", "matching_length", ("x"):rep(5000), "")
    refused('no convention "pascal"', "add", 1, 2, { convention = "pascal" })
  end)
end

suite("Mega Drive", "called_md.bin")
suite("GBA", "called_gba.gba")
suite("MSX", "called_msx.rom")
