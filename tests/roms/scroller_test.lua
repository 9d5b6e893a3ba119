-- The scroller, driven directly: plane A stops at the world's edges and plane B wraps.
-- SCROLL_FRAMES lengthens the random paths.
local paths = require "camera_paths"

local FRAMES = tonumber(os.getenv("SCROLL_FRAMES") or 1500)
local WORLD, WIDTH, HEIGHT = "../../roms/megadrive/art/patchwork.png", 1056, 416
local PLANE_B, MOVE_STOPPING, MOVE_WRAPPING = 0xE000, 1, 2

local function start(m)
  m:run(60)
end

local function check_planes(m)
  local function camera() return m:s32("camera_x"), m:s32("camera_y") end
  local function stopped()
    local x, y = camera()
    return math.max(0, math.min(x, WIDTH - 320)), math.max(0, math.min(y, HEIGHT - 224))
  end
  m:check_scroll("plane_a", WORLD, { camera = stopped })
  m:check_scroll("plane_b", WORLD, { camera = camera })
end

for seed, region in ipairs { "pal", "ntsc" } do
  rom("../../build/roms/scroller_rig.bin", { region = region })
  setup(start)

  test("a random path shows no wrong cell and never lags, on " .. region, function(m)
    check_planes(m)
    paths.follow(m, paths.random(seed, WIDTH, HEIGHT, true))
    local p = m:profile(function() m:run(FRAMES) end)
    assert_equal(p.lag_frames, 0)
    p:budget("late_transfers", 0)
  end)
end

test("two moves before a flush show the second", function(m)
  m:write_u16("moving", MOVE_WRAPPING)
  m:check_scroll("plane_b", WORLD, { camera = function() return m:s32("camera_x"), m:s32("camera_y") end })
  paths.follow(m, paths.random(3, WIDTH, HEIGHT))
  m:each_frame(function()
    m:write_s32("detour_x", math.random(-16, 16))
    m:write_s32("detour_y", math.random(-16, 16))
  end)
  m:run(400)
end)

test("a flush that breaks into a move leaves the last picture whole", function(m)
  check_planes(m)
  local path, x, y = paths.random(4, WIDTH, HEIGHT), 0, 0
  -- A late move takes the ROM two frames, so the camera waits for it.
  paths.follow(m, function()
    if m.frame % 5 == 0 then x, y = path() end
    return x, y
  end)
  m:each_frame(function() m:write_u16("late_line", math.random(214, 223)) end)
  local p = m:profile(function() m:run(1000) end)
  assert(p.lag_frames > 50, "the interrupt seldom broke in")
end)

test("no cell changes where the last picture showed it", function(m)
  paths.follow(m, paths.random(5, WIDTH, HEIGHT))
  for _ = 1, 400 do
    local before, x, y = m:vram(PLANE_B, 4096), m:scroll("plane_b")
    m:run(1)
    local after = m:vram(PLANE_B, 4096)
    for row = y // 8, (y + 223) // 8 do
      for column = x // 8, (x + 319) // 8 do
        local at = (row % 32 * 64 + column % 64) * 2 + 1
        assert(after:sub(at, at + 1) == before:sub(at, at + 1), "a visible cell changed")
      end
    end
  end
end)

-- There and back across the world's edges, with the camera wrapped as games do.
local function sweep(size)
  return function(frame) return math.min(frame, 300 - frame) * 16 % size end
end

-- Moves within a strip, so that an axis with no new tiles is still not at rest.
local function jitter(frame) return frame % 2 * 15 end
local function still() return 0 end
local function past_the_edge() return 5000 end
local function leap(frame) return frame * (frame % 2 * 2 - 1) * 4000037 end

-- For one plane's slowest move and slowest flush together: with tile_base 0, and with another.
local BUDGETS = {
  { "rest", still, still, 300, 300 },
  { "no_new_tiles", jitter, jitter, 600, 600 },
  { "column", sweep(WIDTH), jitter, 3500, 3900 },
  { "row", jitter, sweep(HEIGHT), 3500, 4000 },
  { "both", sweep(WIDTH), sweep(HEIGHT), 7000, 7000 },
  { "jump", leap, leap, 44000, 56000 },
}

local function hold_to(m, cycles, plane, x, y)
  m:write_u16("moving", plane)
  local frame = 0
  paths.follow(m, function()
    frame = frame % 300 + 1
    return x(frame), y(frame)
  end)
  m:run(3)
  local p = m:profile(function() m:run(300) end)
  local flush = p:cycles("scroller_flush").max
  p:budget("scroller_move", cycles - flush)
  print("move and flush: " .. p:cycles("scroller_move").max + flush) -- for ci/bench
end

for _, budget in ipairs(BUDGETS) do
  local name, x, y, cycles = table.unpack(budget)
  test("cycles: " .. name, function(m) hold_to(m, cycles, MOVE_WRAPPING, x, y) end)
end

test("cycles: no_new_tiles_at_edge", function(m)
  hold_to(m, 600, MOVE_STOPPING, jitter, past_the_edge)
end)

rom "../../build/roms/scroller_rig_based.bin"
setup(start)

test("a random path shows no wrong cell with a tile_base", function(m)
  check_planes(m)
  paths.follow(m, paths.random(6, WIDTH, HEIGHT))
  m:run(500)
end)

for _, budget in ipairs(BUDGETS) do
  local name, x, y, _, cycles = table.unpack(budget)
  test("cycles: " .. name .. "_with_tile_base", function(m) hold_to(m, cycles, MOVE_WRAPPING, x, y) end)
end
