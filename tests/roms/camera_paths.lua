-- Seeded camera paths for the scroller's tests.
local paths = {}

local SCREEN = { x = 320, y = 224 }

-- Gives a function that returns the camera's next x and y. The path is made of short legs: runs at any speed up
-- to 16 px a frame, reversals on the edge of a tile, rests and, if `jumps`, jumps to anywhere, to the world's
-- corners and to far outside it.
function paths.random(seed, width, height, jumps)
  math.randomseed(seed)
  local random = math.random
  local x, y = 0, 0
  local legs = {}

  local function go(dx, dy)
    x, y = x + dx, y + dy
    coroutine.yield(x, y)
  end

  local function run(dx, dy)
    for _ = 1, random(40) do go(dx, dy) end
  end

  legs[#legs + 1] = function() run(random(-16, 16), random(-16, 16)) end
  legs[#legs + 1] = function() run(16 * random(-1, 1), 16 * random(-1, 1)) end
  legs[#legs + 1] = function()
    for _ = 1, random(10) do go(random(-16, 16), random(-16, 16)) end
  end
  legs[#legs + 1] = function()
    go(-(x % 8), -(y % 8))
    local dx, dy = random(0, 16), random(0, 16)
    for _ = 1, random(4) do
      go(-dx, -dy)
      go(dx, dy)
    end
  end

  if jumps then
    local function near_edge(size, screen)
      return ({ 0, size - screen, size })[random(3)] + random(-20, 20)
    end
    legs[#legs + 1] = function() go(random(width) - x, random(height) - y) end
    legs[#legs + 1] = function() go(near_edge(width, SCREEN.x) - x, near_edge(height, SCREEN.y) - y) end
    legs[#legs + 1] = function() go(random(-50, 50), random(-50, 50)) end
    legs[#legs + 1] = function()
      go(random(-1 << 30, 1 << 30) - x, random(-1 << 30, 1 << 30) - y)
      legs[1]()
      go(x % width - x, y % height - y)
    end
  end

  return coroutine.wrap(function()
    while true do legs[random(#legs)]() end
  end)
end

-- Writes the path's next place to the ROM's camera after each frame.
function paths.follow(m, path)
  m:each_frame(function()
    local x, y = path()
    m:write_s32("camera_x", x)
    m:write_s32("camera_y", y)
  end)
end

return paths
