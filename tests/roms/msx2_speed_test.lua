-- The three methods on the same scenes. ci/bench.d/msx2 gathers the figures that these tests print.
local layers, scenes = require "msx2_layers", require "msx2_scenes"
local art = layers.space_art()

rom "../../build/roms/layers_stage.rom"
setup(layers.start_stage)

-- From the start of planning, which the ROM marks with a POINT, to the end of the last command.
local function cycles_to_draw(m, method, picture)
  local profile = m:profile(function() layers.show(m, art, method, picture) end,
    { functions = { "compose" }, idle = { "vdp_wait_blank" }, video = true })
  local commands = profile:commands()
  local first, last = commands[1], commands[#commands]
  assert_equal(first.name, "POINT")
  return (last.frame - first.frame) * m.frame_cycles + last.start + last.cycles - first.start, commands
end

local function objects_per_frame(m, method, kind)
  local check, cycles = layers.checker(m, art), 0
  for seed = 1, scenes.SEEDS do
    local pictures = scenes.make(art, kind, seed)
    for index, picture in ipairs(pictures) do
      if index <= scenes.WARM_UP then
        layers.show(m, art, method, picture)
      else
        cycles = cycles + cycles_to_draw(m, method, picture)
      end
    end
    check(pictures[#pictures], nil, kind .. " scene " .. seed)
  end
  return scenes.COUNT * m.frame_cycles / (cycles / (scenes.SEEDS * scenes.TIMED))
end

local LEAST = {
  fast = { sparse = 14.1, busy = 9.4, crowded = 7.6 },
  ["or"] = { sparse = 4.7, busy = 4.2, crowded = 4.0 },
  three_step = { sparse = 3.1, busy = 3.1, crowded = 3.1 },
}

for _, method in ipairs { "three_step", "or", "fast" } do
  for _, kind in ipairs { "sparse", "busy", "crowded" } do
    local least = LEAST[method][kind]
    test(string.format("%s draws %.1f objects a frame in %s scenes", method, least, kind), function(m)
      local rate = objects_per_frame(m, method, kind)
      print(string.format("msx2.%s%s_objects_per_frame %.2f", method == "fast" and "" or method .. "_", kind, rate))
      assert(rate >= least, string.format("only %.2f objects a frame", rate))
    end)
  end
end

test("one HMMM moves an object that touches nothing, and one that stood still takes none", function(m)
  local ship, planet = { image = art.saucer, x = 100, y = 100 }, { image = art.planet, x = 90, y = 30 }
  for _ = 1, 4 do
    ship.x, ship.y = ship.x + 1, ship.y - 1
    layers.show(m, art, "fast", { ship, planet })
  end
  ship.x, ship.y = 105, 95
  local _, commands = cycles_to_draw(m, "fast", { ship, planet })
  assert_equal(#commands, 2)
  local move = commands[2]
  assert_equal({ move.name, move.x, move.y, move.width, move.height }, { "HMMM", 102, 95, 20, 18 })
end)

local GAMES = {
  { rom = "layers_three_step", draw = "layers_draw_three_step", cycles = 330000, rate = 9 },
  { rom = "layers_or", draw = "layers_draw_or", cycles = 278000, rate = 11 },
  { rom = "layers", draw = "layers_draw", cycles = 130000, rate = 28 },
}

for _, game in ipairs(GAMES) do
  rom("../../build/roms/" .. game.rom .. ".rom")
  setup(function(m) m:run_until_call("stars_erase", 600) end)

  test(game.rom .. " keeps to its budget in ten seconds of play", function(m)
    m:hold("a")
    m:run(60)
    local before = m:u16("pictures_shown")
    local profile = m:profile(function() m:run(600) end, { functions = { game.draw }, idle = { "vdp_wait_blank" } })
    local rate = (m:u16("pictures_shown") - before) / 10
    print(string.format("msx2.%s_pictures_per_second %.1f", game.rom, rate))
    profile:budget(game.draw, game.cycles)
    assert(rate >= game.rate, "only " .. rate .. " pictures a second")
  end)
end
