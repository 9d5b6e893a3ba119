-- The seeded scenes on which the MSX2 compositors are timed: 24 objects of 16x16, in the cockpit's window, that all
-- move one pixel across and one up or down in every picture.
local COUNT, SIZE, LAST_X, LAST_Y = 24, 16, 240, 166
local scenes = { COUNT = COUNT, SEEDS = 4, WARM_UP = 2, TIMED = 10 }

local function meets_foreground(art, x, y)
  for line = y, y + SIZE - 1 do
    local row = art.foreground[line]
    for column = x, x + SIZE - 1 do
      if row[column] then return true end
    end
  end
  return false
end

local function touches(art, objects, object, x, y, gap)
  for _, other in ipairs(objects) do
    if other ~= object and math.abs(other.x - x) < SIZE + gap and math.abs(other.y - y) < SIZE + gap then
      return true
    end
  end
  return meets_foreground(art, x, y)
end

local function count_touching(art, objects)
  local count = 0
  for _, object in ipairs(objects) do
    count = count + (touches(art, objects, object, object.x, object.y, 0) and 1 or 0)
  end
  return count
end

-- Bounces off the window's edges and, if it must keep clear, off whatever it would touch.
local function step(art, objects, object, keep_clear)
  for _, turn in ipairs { { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } } do
    local dx, dy = object.dx * turn[1], object.dy * turn[2]
    local x, y = object.x + dx, object.y + dy
    if x >= 0 and x <= LAST_X and y >= 0 and y <= LAST_Y
      and not (keep_clear and touches(art, objects, object, x, y, 1)) then
      object.x, object.y, object.dx, object.dy = x, y, dx, dy
      return true
    end
  end
  return false
end

-- Gives nil if an object gets stuck, or if in some picture too few or too many touch.
local function try_scene(art, least, most)
  local objects, pictures = {}, {}
  while #objects < COUNT do
    local x, y = math.random(0, LAST_X), math.random(0, LAST_Y)
    if most > 0 or not touches(art, objects, nil, x, y, 1) then
      objects[#objects + 1] = { x = x, y = y, dx = math.random(0, 1) * 2 - 1, dy = math.random(0, 1) * 2 - 1 }
    end
  end
  for index = 1, scenes.WARM_UP + scenes.TIMED do
    local picture = {}
    for i, object in ipairs(objects) do
      if not step(art, objects, object, most == 0) then return nil end
      picture[i] = { image = art.saucer + i % 4, x = object.x, y = object.y }
    end
    picture.touching = count_touching(art, objects)
    if picture.touching < least or picture.touching > most then return nil end
    pictures[index] = picture
  end
  return pictures
end

-- How many of the 24 touch another or the foreground, in every picture.
local TOUCHING = { sparse = { 0, 0 }, busy = { 10, 12 }, crowded = { 16, 20 } }

function scenes.make(art, kind, seed)
  math.randomseed(seed)
  local pictures
  repeat
    pictures = try_scene(art, table.unpack(TOUCHING[kind]))
  until pictures
  return pictures
end

return scenes
