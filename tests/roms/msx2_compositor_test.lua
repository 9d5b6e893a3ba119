-- Every method against a plain compositor on the host, pixel for pixel, on every flip.
local layers = require "msx2_layers"
local random = math.random
local MAX_OBJECTS, MAX_STARS = 64, 64

local function somewhere(art, object)
  object.image = random(#art.images)
  local image = art.images[object.image]
  local xs = { random(-image.width, 1), random(255 - image.width, 256), random(0, 255), random(90, 130) }
  local ys = { random(-image.height, 1), random(211 - image.height, 212), random(0, 211), random(80, 110) }
  object.x, object.y = xs[math.min(random(6), random(3, 4))], ys[math.min(random(6), random(3, 4))]
  return object
end

local function change(art, object)
  local dice = random(100)
  if dice <= 45 then
    object.x, object.y = object.x + random(-1, 1), object.y + random(-1, 1)
  elseif dice <= 60 then
    object.x, object.y = object.x + random(-6, 6), object.y + random(-6, 6)
  elseif dice <= 68 then
    somewhere(art, object)
  elseif dice <= 73 then
    object.image = nil
  elseif dice <= 83 then
    object.image = (object.image or 0) % #art.images + 1
  elseif dice <= 85 then
    local far = ({ -32768, -256, 256, 32767 })[random(4)]
    object[random(2) == 1 and "x" or "y"] = far
  end
  object.x, object.y = math.max(-32768, math.min(object.x, 32767)), math.max(-32768, math.min(object.y, 32767))
end

local function some_stars(count)
  local stars = {}
  for i = 1, count do
    -- Some share a byte or a pixel with the one before.
    local last = random(4) == 1 and stars[i - 1]
    stars[i] = { x = last and last.x ~ random(0, 1) or random(0, 255), y = last and last.y or random(0, 211),
      color = random(15) }
  end
  return stars
end

local function play_random_scenes(m, art, methods, seed, pictures)
  math.randomseed(seed)
  local check, all, count = layers.checker(m, art), {}, 14
  for i = 1, 24 do
    all[i] = somewhere(art, {})
  end
  for picture = 1, pictures do
    count = random(8) == 1 and random(0, #all) or count
    for i, object in ipairs(all) do
      -- Every third object mostly stands still, for the others to cross.
      if i % 3 ~= 0 or random(10) == 1 then change(art, object) end
    end
    local objects, stars = table.move(all, 1, count, 1, {}), some_stars(random(0, 8))
    local method = methods[random(#methods)]
    layers.show(m, art, method, objects, stars)
    check(objects, stars, string.format("picture %d, by %s", picture, method))
  end
end

rom "../../build/roms/layers_stage.rom"
local space = layers.space_art()
setup(layers.start_stage)

for _, method in ipairs { "three_step", "or", "fast" } do
  test(method .. " equals the plain compositor on random scenes", function(m)
    play_random_scenes(m, space, { method }, 1, method == "fast" and 120 or 40)
  end)
end

test("the methods can take turns", function(m)
  play_random_scenes(m, space, { "three_step", "or", "fast", "fast" }, 2, 40)
end)

test("objects that rest stay whole while others cross over and under them", function(m)
  math.randomseed(5)
  local check, objects = layers.checker(m, space), {}
  for i = 1, 12 do
    objects[i] = { image = random(#space.images), x = random(-8, 60), y = random(-8, 50) }
  end
  for picture = 1, 80 do
    for i, object in ipairs(objects) do
      if i % 4 == 2 or random(30) == 1 then
        object.x, object.y = object.x + random(-4, 4), object.y + random(-4, 4)
      elseif random(10) == 1 then
        object.image = space.digits + random(0, 9)
      elseif random(30) == 1 then
        object.image = random(#space.images)
      end
    end
    layers.show(m, space, "fast", objects)
    check(objects, nil, "picture " .. picture)
  end
end)

-- The library measures its images afresh in rounds of 128 pictures, and forgets those of two rounds ago.
test("a large object is still found after a long rest", function(m)
  local check = layers.checker(m, space)
  local planet, shot = { image = space.planet, x = 80, y = 80 }, { image = space.shot, x = 10, y = 100 }
  for _ = 1, 4 do
    layers.show(m, space, "fast", { planet, shot })
  end
  for _ = 1, 2 * 128 do
    m:write_u8("shown", 0)
    m:run(2)
  end
  for x = 130, 136, 2 do
    shot.x = x
    layers.show(m, space, "fast", { planet, shot })
    check({ planet, shot }, nil, "the shot at " .. x)
  end
end)

test("a pile of too many objects shows the first 64", function(m)
  math.randomseed(3)
  local check, objects = layers.checker(m, space), {}
  for picture, method in ipairs { "fast", "fast", "fast", "or", "three_step" } do
    for i = 1, MAX_OBJECTS + 1 do
      objects[i] = { image = space.saucer + i % 4, x = 40 + i % 9 * 3 + picture, y = 60 + i // 9 * 2 }
    end
    local stars = some_stars(MAX_STARS)
    layers.show(m, space, method, objects, stars)
    check(table.move(objects, 1, MAX_OBJECTS, 1, {}), stars, method)
  end
end)

rom "../../build/roms/layers_stage_colors.rom"
local colors = layers.colors_art()
setup(layers.start_stage)

for _, method in ipairs { "three_step", "fast" } do
  test(method .. " takes any palette and any size", function(m)
    play_random_scenes(m, colors, { method }, 4, method == "fast" and 120 or 20)
  end)
end
