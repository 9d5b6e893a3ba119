-- The scroll check, the stitcher and marked views, on ROMs with planted faults.
local RIDGE = "../../roms/megadrive/art/ridge.png"
local STRIPES = "../../roms/gba/scroll_probe/world.png"

local function start(m)
  m:run(60)
end

local function camera_of(m, read)
  return function() return m[read](m, "camera_x"), 0 end
end

local function run_fails(m, frames, message)
  assert_fails(function() m:run(frames) end, message)
end

-- The plain method at 2 px a frame, and 3 px with A held.
rom "../../build/roms/scroll_per_tile_hasty.bin"
setup(start)

local function check_ridge(m)
  return m:check_scroll("plane_b", RIDGE, { camera = camera_of(m, "s16") })
end

test("passes the plain method at 2 px a frame to the right", function(m)
  local check = check_ridge(m)
  m:hold("right")
  m:run(300)
  assert_equal(check:finish(), 300)
end)

test("catches it at 2 px a frame to the left", function(m)
  check_ridge(m)
  m:hold("left")
  run_fails(m, 300, "plane_b is wrong in frame 61: column 63 should hold world column 127, but holds world column 63")
end)

test("catches it at 3 px a frame to the left", function(m)
  check_ridge(m)
  m:hold("left+a")
  run_fails(m, 300, "frame 61: column 63 should hold world column 127, but holds world column 63")
end)

-- Columns come every 9 px, so the eighth is skipped: world column 71, whose first pixel shows at 249 px.
test("catches it at 3 px a frame to the right", function(m)
  check_ridge(m)
  m:hold("right+a")
  run_fails(m, 300, "frame 143: column 7 should hold world column 71, but holds world column 7")
end)

test("follows the plane's own scroll when it is given no camera", function(m)
  m:check_scroll("plane_b", RIDGE)
  m:hold("right+a")
  run_fails(m, 300, "frame 143: column 7 should hold world column 71")
end)

test("tells a wrong camera from a wrong column", function(m)
  m:check_scroll("plane_b", RIDGE, { camera = function() return 5, 0 end })
  run_fails(m, 1, "it shows the world at (0, 0), but the camera is at (5, 0)")
end)

test("fails a picture that never follows its camera", function(m)
  local x = 0
  m:check_scroll("plane_b", RIDGE, { camera = function() return x, 0 end })
  x = 1
  run_fails(m, 10, "frame 65: it shows the world at (0, 0), but the camera is at (1, 0)")
end)

test("ignores what the mask covers, and no more", function(m)
  m:check_scroll("plane_b", RIDGE, { mask = { { 1016, 0, 8, 224 } } })
  m:hold("left")
  run_fails(m, 10, "frame 65: column 62 should hold world column 126")
end)

test("names a pixel when the plane holds nothing of the world", function(m)
  m:check_scroll("plane_a", RIDGE)
  run_fails(m, 1, "of the world: at (0, 0) on the screen it is clear, not #240049")
end)

test("a check or a stitch that saw no frame fails", function(m)
  assert_fails(function() check_ridge(m):finish() end, "saw no frame")
  assert_fails(function() m:stitch("plane_b"):finish() end, "saw no frame")
end)

test("refuses bad arguments", function(m)
  assert_fails(function() m:check_scroll("plane_c", RIDGE) end, "plane_c")
  assert_fails(function() m:check_scroll("plane_b", "missing.png") end, "missing.png")
  assert_fails(function() m:check_scroll("plane_b", RIDGE, { camra = 1 }) end, 'did you mean "camera"')
  assert_fails(function() m:stitch("plane_b", { camera = function() return 1 end }) end, "must return x and y")
end)

test("a stitched run is the world's picture, and shows a skipped column", function(m)
  local stitch = m:stitch("plane_b")
  m:hold("right+a")
  m:run(100)
  local picture, x, y = stitch:finish()
  assert_equal({ x, y, picture.width, picture.height }, { 3, 0, 617, 224 })
  local world = load_image(RIDGE)
  for column = 1, 76 do
    local holds = column == 71 and 7 or column
    for row = 0, 223, 3 do
      -- The two pictures widen the console's three bits a channel differently.
      assert_equal(picture:pixel(column * 8 + 2 - x, row) & 0xE0E0E0, world:pixel(holds * 8 + 2, row) & 0xE0E0E0)
    end
  end
  m:golden("skipped column", picture)
end)

test("a marked view outlines the screen and tints the cells that changed", function(m)
  m:hold("right")
  m:run(4)
  local plain, marked = m:view("plane_b"), m:marked_view("plane_b")
  local function is_marked(x, y) return marked:pixel(x, y) ~= plain:pixel(x, y) end
  assert(is_marked(8, 100) and is_marked(327, 100) and not is_marked(12, 100) and not is_marked(328, 100))
  assert(is_marked(4, 4) and not is_marked(508, 4), "only column 0 was written")
  m:golden("plane", marked)
end)

-- 3 px a frame with the camera a frame ahead, and no column written while A is held.
rom "../../build/roms/scroll_probe.gba"
setup(start)

test("checks a GBA background", function(m)
  m:check_scroll("bg1", STRIPES, { camera = camera_of(m, "s32") })
  m:hold("right")
  m:run(400)
  m:hold("a")
  run_fails(m, 10, "column 21 should hold world column 53, but holds world column 21")
end)

test("stitches a GBA background", function(m)
  local stitch = m:stitch("bg1", { camera = camera_of(m, "s32") })
  m:hold("right")
  m:run(100)
  local picture = stitch:finish()
  local world = load_image(STRIPES)
  assert(picture.width > 2 * 256)
  for x = 0, picture.width - 1 do
    assert_equal(picture:pixel(x, 80) & 0xF8F8F8, world:pixel(x, 0) & 0xF8F8F8)
  end
end)
