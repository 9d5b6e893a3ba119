-- The streamer, driven directly, against the pictures that its maps were made from. Their tiles are noise, so any
-- wrong cell or tile shows. SCROLL_FRAMES lengthens the random paths.
local paths = require "camera_paths"

local FRAMES = tonumber(os.getenv("SCROLL_FRAMES") or 300)
local FLUSH_CYCLES = 17000 -- within an NTSC blank. late_transfers does not see the cells, which the CPU writes
local PLANE_A, PLANE_B = 0xC000, 0xE000

local function rows(count)
  local bands = {}
  for i = 1, count do bands[i] = { 8 } end
  return bands
end

-- In the order of the ROM's list. A band is its height and its spread, and the last has no end.
local MAPS = {
  { name = "all_new", picture = "unrepeated", first_tile = 16, tiles = 1189 },
  { name = "all_new_wrapping", picture = "unrepeated", wraps = "xy" },
  { name = "planned", picture = "repeated", first_tile = 300, tiles = 800 },
  { name = "planned_wrapping", picture = "repeated", wraps = "xy" },
  { name = "cached", picture = "repeated", first_tile = 500, tiles = 500 },
  { name = "cached_wrapping", picture = "repeated", wraps = "xy" },
  { name = "planned_bands", picture = "repeated", wraps = "x",
    bands = { { 40 }, { 8 }, { 8 }, { 8 }, { 72, 160 }, { 24 }, { 104, 8 }, { 56, 64 }, { 192 } } },
  { name = "cached_bands", picture = "repeated", bands = { { 40 }, { 72, 160 }, { 400 } } },
  { name = "resident_rows", picture = "odd_sized", bands = rows(34) },
  { name = "odd_sized", picture = "odd_sized" },
  { name = "all_new_cached", picture = "unrepeated", wraps = "xy" },
  { name = "all_new_rows", picture = "unrepeated", bands = rows(64), flush_cycles = 26000 },
}
for number, map in ipairs(MAPS) do
  map.number, map.wraps, map.bands = number, map.wraps or "", map.bands or { { 0 } }
  map.path = "../../build/roms/" .. map.picture .. ".png"
  map.width, map.height = table.unpack(map.picture == "odd_sized" and { 701, 267 } or { 1056, 512 })
  MAPS[map.name] = map
end

local function wait_for(m, request, value)
  m:write_u16(request, value)
  repeat m:run(1) until m:u16(request) == 0
  m:run(3)
end

local function start(m, map)
  m:run(60)
  wait_for(m, "map_to_start", map.number)
end

local function clamp(value, most) return math.max(0, math.min(value, most)) end

-- The plain reference for a map's cameras: `x` has a target for each band, and `shifts` one for each line of the world.
local function new_view(map)
  local view = { x = {}, y = 0, shifts = {} }
  local band_of, top = {}, 0
  for i, band in ipairs(map.bands) do
    view.x[i] = 0
    for line = top, i == #map.bands and map.height + 224 or top + band[1] - 1 do band_of[line] = i end
    top = top + band[1]
  end

  function view.camera()
    return 0, map.wraps:find("y") and view.y or clamp(view.y, map.height - 224)
  end

  function view.spread(line) return map.bands[band_of[line]][2] or 0 end

  function view.line_x(screen_line)
    local line = select(2, view.camera()) % map.height + screen_line
    local x = view.x[band_of[line]]
    if not map.wraps:find("x") then x = clamp(x, map.width - 320 - view.spread(line)) end
    return x + (view.shifts[line] or 0)
  end

  function view.send(m)
    for i, x in ipairs(view.x) do m:write_s32("camera_x+" .. 4 * (i - 1), x) end
    m:write_s32("camera_y", view.y)
  end

  return view
end

local function check_view(m, map, view)
  return m:check_scroll("plane_b", map.path, { camera = view.camera, line_x = view.line_x })
end

-- Each camera has a path of its own, at up to 8 px a frame, and some lines change their shift in each frame.
local function wander(m, map, view, seed)
  local band_paths = {}
  for i = 1, #view.x do band_paths[i] = paths.random(seed, map.width, map.height) end
  local x, y = table.move(view.x, 1, #view.x, 1, {}), view.y
  return function()
    for i, path in ipairs(band_paths) do
      local dx, dy = path()
      view.x[i] = x[i] + dx // 2
      if i == 1 then view.y = y + dy // 2 end
    end
    for _ = 1, 8 do
      local line = math.random(0, map.height - 1)
      view.shifts[line] = math.random(0, 1) * view.spread(line) // math.random(3)
      m:write_u8("shifts+" .. line, view.shifts[line])
    end
    view.send(m)
  end
end

-- Takes a step before each frame, and gives their profile.
local function follow(m, step, frames)
  return m:profile(function()
    for _ = 1, frames do
      step()
      m:run(1)
    end
  end)
end

local function jump(m, map, view)
  for i = 1, #view.x do view.x[i] = math.random(-100, map.width) end
  view.y = math.random(-100, map.height - 124)
  view.send(m)
  wait_for(m, "must_jump", 1)
end

-- Gives the video memory that is neither the map's nor a table.
local function memory_of_others(m, map)
  local after = (map.first_tile + map.tiles) * 32
  return m:vram(0, map.first_tile * 32) .. m:vram(after, PLANE_B - after)
end

for _, region in ipairs { "pal", "ntsc" } do
  rom("../../build/roms/streamer_rig.bin", { region = region })

  for _, map in ipairs(region == "pal" and { MAPS.all_new_wrapping } or MAPS) do
    test("a random path with jumps shows the picture and never lags: " .. map.name .. " on " .. region, function(m)
      start(m, map)
      local view = new_view(map)
      for leg = 1, 3 do
        local check = check_view(m, map, view)
        local p = follow(m, wander(m, map, view, map.number * 10 + leg), FRAMES // 3)
        assert_equal(p.lag_frames, 0)
        p:budget("late_transfers", 0)
        p:budget("streamer_flush", map.flush_cycles or FLUSH_CYCLES)
        check:finish()
        jump(m, map, view)
      end
      if map.tiles then assert(not memory_of_others(m, map):find("[^\0]"), "it wrote outside its slots") end
    end)
  end
end

test("maps that are lent the same tiles share a cache, and others do not", function(m)
  for _, part in ipairs { ".cache", ".cache_slots" } do
    assert_equal(m:get("cached_wrapping" .. part), m:get("cached_bands" .. part))
    assert(m:get("cached" .. part) ~= m:get("cached_bands" .. part))
  end
end)

local function shown_camera(m)
  return m:get("streamer.bands[0].x.camera"), m:get("streamer.y.camera")
end

for _, name in ipairs { "all_new_wrapping", "planned_wrapping", "cached_wrapping" } do
  test("a faster camera is followed as closely as the blank allows: " .. name, function(m)
    local map = MAPS[name]
    start(m, map)
    m:check_scroll("plane_b", map.path, { camera = function() return shown_camera(m) end })
    local path, x, y = paths.random(map.number, map.width, map.height, true), 0, 0
    paths.follow(m, function()
      if path then x, y = path() end
      return x, y
    end)
    local p = m:profile(function() m:run(FRAMES) end)
    p:budget("late_transfers", 0)
    p:budget("streamer_flush", 16000)
    path = nil
    m:run(map.width // 2 // 8 + 2)
    assert_equal({ shown_camera(m) }, { x, y })
  end)
end

test("a camera keeps up with 16 px a frame unless flush_cycles forbids it", function(m)
  for flush_cycles, speed in pairs { [0] = 16, [3000] = 8 } do
    m:run(20)
    m:write_u16("flush_cycles", flush_cycles)
    m:write_s32("camera_x", 0)
    start(m, MAPS.all_new)
    m:write_s32("camera_x", 700)
    m:run(10)
    assert_equal(shown_camera(m), 10 * speed)
  end
end)

test("a flush that breaks into a move leaves the last picture whole", function(m)
  local map = MAPS.cached_wrapping
  start(m, map)
  local view = new_view(map)
  check_view(m, map, view)
  local step = wander(m, map, view, 1)
  local p = follow(m, function()
    -- A late move takes the ROM two frames, so the camera waits for it.
    if m.frame % 5 == 0 then step() end
    m:write_u16("late_line", math.random(205, 221))
  end, 300)
  assert(p.lag_frames > 15, "the interrupt seldom broke in")
end)

test("check_scroll follows bands with no line_x, and names the one that is wrong", function(m)
  local map = MAPS.planned_bands
  start(m, map)
  local view = new_view(map)
  m:check_scroll("plane_b", map.path)
  follow(m, wander(m, map, view, 2), 200)
  for i = 1, #view.x do view.x[i] = 100 * i end
  view.y = 0
  view.send(m)
  m:run(100)
  -- The sixth band, of rows 17 to 19, has its new columns written to the other plane.
  m:set("streamer.plane_address", m:get("streamer.plane_address") - (PLANE_B - PLANE_A))
  view.x[6] = view.x[6] - 16
  view.send(m)
  assert_fails(function() m:run(5) end, "lines 136 to 159: column 5 should hold world column 73")
end)

test("check_scroll holds each line to its line_x", function(m)
  local map = MAPS.planned_bands
  start(m, map)
  m:check_scroll("plane_b", map.path, { line_x = function(line) return line == 100 and 3 or 0 end })
  assert_fails(function() m:run(1) end, "line 100: it shows the world at (0, 0), but the camera is at (3, 0)")
  assert_fails(function() m:check_scroll("plane_b", map.path, { line_x = function() end }) end,
    "line_x must return an x in whole pixels")
end)

-- Gives a position that always moves 8 px, and turns back at random and at the ends of `room`.
local function bouncing(room)
  local at, step = 0, 8
  return function()
    if math.random(100) == 1 then step = -step end
    if at + step < 0 or at + step > room then step = -step end
    at = at + step
    return at
  end
end

-- The slowest move and the slowest flush together, at 8 px a frame on both axes, in all four directions.
local BUDGETS = {
  { "streamed", "all_new", 16000 },
  { "streamed_wrapping", "all_new_wrapping", 19000 },
  { "streamed_scattered", "planned", 18000 },
  { "streamed_9_bands", "planned_bands", 48000 },
  { "streamed_29_bands", "resident_rows", 70000 },
  { "streamed_29_bands_all_new", "all_new_rows", 125000 },
  { "streamed_cached", "cached", 62000 },
  { "streamed_cached_all_new", "all_new_cached", 94000 },
}

for _, budget in ipairs(BUDGETS) do
  local name, map, cycles = budget[1], MAPS[budget[2]], budget[3]
  test("cycles: " .. name, function(m)
    start(m, map)
    math.randomseed(1)
    local view, beyond = new_view(map), map.wraps == "xy" and 400 or 0
    local next_x, next_y = bouncing(map.width - 320 + beyond), bouncing(map.height - 224 + beyond)
    local p = follow(m, function()
      local x = next_x()
      for i = 1, #view.x do view.x[i] = x end
      view.y = next_y()
      view.send(m)
    end, FRAMES * (name == "streamed" and 10 or 2))
    local move, flush = p:cycles("streamer_move").max, p:cycles("streamer_flush").max
    print("move and flush: " .. move + flush .. " " .. flush) -- for ci/bench
    p:budget("streamer_move", cycles - flush)
    p:budget("streamer_flush", map.flush_cycles or FLUSH_CYCLES)
    p:budget("late_transfers", 0)
  end)
end
