-- The hidden page after each command, as a ship moves under a strut. docs/msx2-layers.md shows these goldens.
local layers = require "msx2_layers"
local art = layers.space_art()

rom "../../build/roms/layers_stage_slow.rom"
setup(layers.start_stage)

local function film(m, method, names)
  local function hidden_page()
    return m:view("page" .. 1 - m:shown_page()):crop(24, 72, 56, 36)
  end
  layers.show(m, art, method, { { image = art.ship, x = 32, y = 78 } })
  layers.show(m, art, method, { { image = art.ship, x = 35, y = 82 } })
  local pictures, commands = { hidden_page() }, m:u8("commands_run")
  m:each_frame(function()
    if m:u8("commands_run") ~= commands then
      commands = m:u8("commands_run")
      table.insert(pictures, hidden_page())
    end
  end)
  layers.show(m, art, method, { { image = art.ship, x = 38, y = 86 } })
  assert_equal(#pictures, #names)
  for i, name in ipairs(names) do
    m:golden(name, pictures[i])
  end
end

test("three_step", function(m) film(m, "three_step", { "before", "erased", "drawn", "restored" }) end)
test("or", function(m) film(m, "or", { "before", "erased", "drawn" }) end)
test("fast", function(m) film(m, "fast", { "before", "moved", "half_mended", "mended" }) end)
