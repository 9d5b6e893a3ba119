-- scroll.bin: a 16384x2048 world in front of a slower sky. SCROLL_FRAMES lengthens the random path.
local paths = require "camera_paths"

rom "../../build/roms/scroll.bin"

local FRAMES = tonumber(os.getenv("SCROLL_FRAMES") or 1000)
local ART = "../../roms/megadrive/art/"
local START_Y = 672

setup(function(m)
  m:run(60)
end)

local function camera(m)
  return m:s32("camera_x"), m:s32("camera_y")
end

test("the pad moves the camera 2 px a frame, and 16 px with A", function(m)
  m:golden("start")
  m:hold("right+down")
  m:run(10)
  assert_equal({ camera(m) }, { 20, START_Y + 20 })
  m:release()
  m:hold("left+up+a")
  m:run(10)
  assert_equal({ camera(m) }, { -140, START_Y - 140 })
end)

test("the camera stops at the top and the bottom", function(m)
  m:hold("up+a")
  m:run(60)
  m:golden("top")
  assert_equal({ camera(m) }, { 0, 0 })
  m:release("up")
  m:hold("down")
  m:run(120)
  m:golden("bottom")
  assert_equal({ camera(m) }, { 0, 2048 - 224 })
end)

test("the panel shows the offset and the column to update", function(m)
  local PANEL_COLUMNS, DIGITS_ROW = 40, 2
  m:hold("right+a")
  m:run(77)
  m:release()
  m:run(1)
  local function assert_figure(column, digits)
    for i = 1, #digits do
      -- The panel's picture holds the ten digits under its two rows.
      local cell = m:u16(m:u32("panel_picture.cells") + 2 * (DIGITS_ROW * PANEL_COLUMNS + tonumber(digits:sub(i, i))))
      assert_equal(m:tile("window", column + i - 1, 27).raw, cell)
    end
  end
  assert_figure(8, "01232")
  assert_figure(33, ("%05d"):format((1232 + 320) // 8))
  m:golden("screen")
end)

test("both planes hold their worlds on a random path, and never lag", function(m)
  m:check_scroll("plane_a", ART .. "islands.png", { camera = function() return camera(m) end })
  m:check_scroll("plane_b", ART .. "dusk.png", { camera = function()
    local x, y = camera(m)
    return x // 2, y // 8
  end })
  paths.follow(m, paths.random(1, 16384, 2048, true))
  local p = m:profile(function() m:run(FRAMES) end)
  assert_equal(p.lag_frames, 0)
  p:budget("late_transfers", 0)
end)

test("a flight stitches into one picture", function(m)
  local stitch = m:stitch("plane_a")
  m:hold("right+a")
  m:run(24)
  m:hold("down")
  m:run(14)
  m:release("down")
  m:run(8)
  m:golden("flight", (stitch:finish()))
  m:hold("up")
  m:run(3)
  m:golden("plane", m:marked_view("plane_a"))
end)

test("full speed stays within budget", function(m)
  m:hold("right+down+a")
  local p = m:profile(function() m:run(120) end)
  p:budget("scroller_move", 4300)
  p:budget("scroller_flush", 1400)
  p:budget("frame", "13%")
end)
