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

-- The BIOS counts this down at each blank, and at every third scans the keyboard, for 5,600 cycles. A picture here
-- takes three frames too, so left alone the scan would fall into all of them or none.
local SCNCNT, FRAMES_A_SCAN = 0xF3F6, 3

local function objects_per_frame(m, method, kind)
  local check, cycles = layers.checker(m, art), 0
  for seed = 1, scenes.SEEDS do
    local pictures = scenes.make(art, kind, seed)
    for index, picture in ipairs(pictures) do
      if index <= scenes.WARM_UP then
        layers.show(m, art, method, picture)
      else
        m:write_u8(SCNCNT, (seed * scenes.TIMED + index) % FRAMES_A_SCAN + 1)
        cycles = cycles + cycles_to_draw(m, method, picture)
      end
    end
    check(pictures[#pictures], nil, kind .. " scene " .. seed)
  end
  return scenes.COUNT * m.frame_cycles / (cycles / (scenes.SEEDS * scenes.TIMED))
end

local LEAST = {
  fast = { sparse = 15.0, busy = 11.0, crowded = 9.4 },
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
  { rom = "layers", draw = "layers_draw", cycles = 85000, rate = 29.9 },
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

-- Runs so many frames, and counts the pictures that take more than two.
local function count_late_pictures(m, frames, before_frame)
  local late, page, flipped = 0, m:shown_page(), m.frame
  for frame = 1, frames do
    before_frame(frame)
    m:run(1)
    if m:shown_page() ~= page then
      late = late + (m.frame - flipped > 2 and 1 or 0)
      page, flipped = m:shown_page(), m.frame
    end
  end
  assert(m.frame - flipped <= 2, "the game has stopped")
  return late
end

test("with fire held, no picture of layers takes a third frame", function(m)
  local late = count_late_pictures(m, 660, function() m:hold("a") end)
  print("msx2.layers_late_pictures " .. late)
  assert_equal(late, 0)
end)

test("few do when the ship also flies about", function(m)
  local ways = { "a", "a+up", "a+down", "a+right", "a+left", "a+right+up", "a+right+down", "a+left+down" }
  math.randomseed(2)
  local late = count_late_pictures(m, 1800, function(frame)
    if frame % 25 == 1 then
      m:release()
      m:hold(ways[math.random(#ways)])
    end
  end)
  print("msx2.layers_late_pictures_flying " .. late)
  assert(late <= 40, late .. " pictures were late")
end)
