-- The game, as each of the three methods draws it.
local layers = require "msx2_layers"
local art = layers.space_art()
local OBJECT_COUNT, STAR_COUNT, TENS, FIRST_SHOT, SHIP = 17, 12, 4, 13, 16

local function start(m)
  m:run_until_call("stars_erase", 600)
end

local function objects(m)
  return layers.read_objects(m, art, OBJECT_COUNT)
end

local function next_picture(m)
  local page = m:shown_page()
  m:run_until(function() return m:shown_page() ~= page end, 60)
end

for _, name in ipairs { "layers_three_step", "layers_or", "layers" } do
  rom("../../build/roms/" .. name .. ".rom")
  setup(start)

  -- The flip comes first in a frame, so what was drawn is in the variables at the end of the frame before.
  test(name .. " only ever shows whole pictures of its objects", function(m)
    local check, pages = layers.checker(m, art), m:check_pages()
    local page, drawn, stars = m:shown_page(), objects(m), layers.read_stars(m, STAR_COUNT)
    local shown, shown_stars
    m:each_frame(function()
      if m:shown_page() ~= page then
        page, shown, shown_stars = m:shown_page(), drawn, stars
      end
      if shown then check(shown, shown_stars, "frame " .. m.frame) end
      drawn, stars = objects(m), layers.read_stars(m, STAR_COUNT)
    end)
    m:hold("right+a")
    m:run(30)
    m:release("right")
    m:run(40)
    assert(pages:finish() >= 8)
  end)
end

test("first picture", function(m)
  next_picture(m)
  m:golden("screen")
  m:golden("sheet", m:view("page2"):crop(0, 0, 256, 212))
  m:golden("foreground", m:view("page3"):crop(0, 0, 256, 212))
end)

test("the ship passes under the foreground", function(m)
  m:hold("right")
  m:run_until(function() return objects(m)[SHIP].x >= 30 end, 60)
  m:release()
  m:run(8)
  local ship, screen, cockpit = objects(m)[SHIP], m:view("screen"), load_image("../../roms/msx2/art/cockpit.png")
  local y, hidden, seen = ship.y + 7, 0, 0
  for x = ship.x + 4, ship.x + 29 do
    if cockpit:opaque(x, y) then
      assert_equal(screen:pixel(x, y), cockpit:pixel(x, y))
      hidden = hidden + 1
    elseif screen:pixel(x, y) ~= 0 then
      seen = seen + 1
    end
  end
  assert(hidden >= 5 and hidden + seen == 26, "the strut must cross the ship's hull")
end)

for _, keys in ipairs { "right+down+a", "key:right+key:down+key:space" } do
  test("flies and fires by " .. keys, function(m)
    local before = objects(m)[SHIP]
    m:press(keys, 20)
    local now = objects(m)
    assert(now[SHIP].x > before.x + 20 and now[SHIP].x - before.x == now[SHIP].y - before.y)
    assert_equal(now[FIRST_SHOT].image, art.shot)
  end)
end

test("the ship stops at the edges", function(m)
  m:press("left+up", 100)
  assert_equal(objects(m)[SHIP].x, 0)
  assert_equal(objects(m)[SHIP].y, 4)
end)

test("shots score", function(m)
  m:hold("a")
  m:run_until(function() return objects(m)[TENS].image == art.digits + 2 end, 900)
end)

test("the game ends with the last ship, and fire starts another", function(m)
  m:write_u8("spare_ships", 0)
  m:run_until(function() return m:u8("game_over") == 1 end, 900)
  m:run(8)
  assert_equal(objects(m)[SHIP + 1].image, art.game_over)
  m:press("a", 8)
  assert_equal(m:u8("game_over"), 0)
  assert_equal(m:u8("spare_ships"), 3)
end)
