-- The plain method: a 1024x224 world through a 64x32 plane, a column every 8 px.
rom "../../build/roms/scroll_per_tile.bin"

local WORLD = "../../roms/megadrive/art/ridge.png"
local PLANE_WIDTH, WORLD_WIDTH = 512, 1024

local function camera(m)
  return m:s16("camera_x"), 0
end

-- Read from the converter's table in the ROM, so it owes nothing to the code that streams it.
local function assert_column(m, plane_column, world_column)
  local FIRST_TILE, WORLD_COLUMNS = 1, 128
  for row = 0, 27 do
    local cell = m:u16(m:address("png_cells") + 2 * (row * WORLD_COLUMNS + world_column))
    assert_equal(m:tile("plane_b", plane_column, row).raw, cell + FIRST_TILE)
  end
end

setup(function(m)
  m:run(60)
end)

test("starts with the world's first 64 columns", function(m)
  assert_column(m, 0, 0)
  assert_column(m, 63, 63)
  m:golden("screen")
  m:golden("plane", m:view("plane_b"))
end)

test("plane column 0 holds world column 64 after 8 px", function(m)
  m:hold("right")
  m:run(7)
  assert_column(m, 0, 0)
  m:run(1)
  assert_equal(m:scroll("plane_b"), 8)
  assert_column(m, 0, 64)
end)

test("plane column 63 holds world column 127 after 1 px to the left", function(m)
  m:hold("left")
  m:run(1)
  assert_equal(m:s16("camera_x"), WORLD_WIDTH - 1)
  assert_equal(m:scroll("plane_b") % PLANE_WIDTH, PLANE_WIDTH - 1)
  assert_column(m, 63, 127)
end)

for _, direction in ipairs { "right", "left" } do
  test("wraps at 1024 px going " .. direction, function(m)
    m:golden("start")
    m:check_scroll("plane_b", WORLD, { camera = function() return camera(m) end })
    m:hold(direction)
    m:run(WORLD_WIDTH)
    assert_equal(m:s16("camera_x"), 0)
    m:golden("start")
  end)
end

test("update_camera stays within budget", function(m)
  m:hold("right")
  local p = m:profile(function() m:run(64) end)
  p:budget("update_camera", 7400)
  p:budget("frame", "7%")
end)
