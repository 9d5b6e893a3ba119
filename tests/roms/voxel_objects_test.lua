local voxel = require "gba_voxel"

local function next_screen(m)
  voxel.next_picture(m)
  return m:view("screen")
end

for variant, scenes in pairs { doubled = 40, wide = 8 } do
  rom("../../build/roms/voxel_scenes_" .. variant .. ".gba")

  test("random scenes equal the plain painter's, pixel for pixel: " .. variant, function(m)
    m:on_call(variant == "wide" and "voxel_wide_column" or "voxel_column", function()
      local column = m:get("display_" .. variant .. ".c:ray.column")
      m:write_u8(("merged[%d]"):format(column // 2), 1 - column % 2)
    end)
    for scene = 1, scenes do
      local drawn, painted = next_screen(m), next_screen(m)
      assert(drawn == painted, "scene " .. scene .. " differs")
    end
    assert_equal(m:u32("miscounts"), 0)
    local cases = { "merged_pairs", "covered", "cut", "shared", "enlarged" }
    -- These are rare, and the same for both displays.
    if variant == "doubled" then
      table.move({ "crowded_out", "upper_half", "lower_half", "halved", "without_tiles" }, 1, 5, #cases + 1, cases)
    end
    for _, case in ipairs(cases) do assert(m:u32("cases." .. case) > 0, "no scene had the case " .. case) end
  end)
end

test("a point is projected to within a quarter of a pixel, across the map's edges too", function(m)
  m:run(10)
  local camera, point = m:address("scene.camera"), m:address("noise")
  math.randomseed(4)
  for _ = 1, 300 do
    local eye = { x = math.random(-2000, 2000), y = math.random(-2000, 2000), height = math.random(0, 511),
      yaw = math.random(0, 65535), horizon = math.random(-50, 200) }
    m:set("scene.camera", { x = eye.x * 256, y = eye.y * 256, height = eye.height * 256, yaw = eye.yaw,
      horizon = eye.horizon })
    local reach = 500 >> math.random(0, 3)
    local dx, dy, rise = math.random(-reach, reach), math.random(-reach, reach), math.random(-reach, reach) // 4
    local yaw = eye.yaw / voxel.TURN * 2 * math.pi
    local depth, aside = dx * math.cos(yaw) + dy * math.sin(yaw), dy * math.cos(yaw) - dx * math.sin(yaw)
    local found = m:call("voxel_project", camera, (eye.x + dx + 1024 * math.random(-2, 2)) * 256, (eye.y + dy) * 256,
      (eye.height + rise) * 256, point)
    if depth < 4.5 or depth > 512.5 then
      assert(found == false or found == 0, "a point at the depth " .. depth .. " was projected")
    elseif depth > math.abs(aside) and depth > math.abs(rise) and depth > 20 and depth < 511 then
      local function assert_near(offset, unit, expected)
        local value = m:s32(point + offset) / unit
        assert(math.abs(value - expected) <= 0.25, value .. " is not " .. expected)
      end
      assert_near(0, 256, 120 + 120 * aside / depth)
      assert_near(4, 256, eye.horizon - 128 * rise / depth)
      assert_near(8, 256, depth)
      assert_near(12, 4096 / 20, 20 * 128 / depth) -- the pixels of 20 texels
    end
  end
end)

rom "../../build/roms/voxel.gba"

setup(function(m) m:run(10) end)

test("renders every frame of the flight with 16 objects in view", function(m)
  local count, p = voxel.time_flight(m, voxel.flight_with_objects())
  assert_equal(count.rendered, count.frames)
  p:budget("frame", "100%")
  p:budget("find_objects", 12500)
  p:budget("object_sprites_show", { mean = 19000 })
end)

test("with 16 objects the game can still take a twentieth of each frame", function(m)
  m:write_s32("game_lines", voxel.FRAME_LINES // 20 + 1)
  local count, p = voxel.time_flight(m, voxel.flight_with_objects())
  assert_equal(count.rendered, count.frames)
  p:budget("frame", "100%")
end)

test("with 16 objects the ground is within 25.5 dB of the exact renderer, and the whole picture 23", function(m)
  local with_sprites, ground = voxel.quality_with_objects(m, voxel.flight_with_objects())
  assert(ground >= 25.5 and with_sprites >= 23, ("%.2f dB, and %.2f"):format(ground, with_sprites))
end)

test("a ring that is flown through is taken", function(m)
  m:hold("up")
  m:run(25)
  m:golden("before the first ring")
  assert_equal(m:s32("rings_taken"), 0)
  m:run(20)
  assert_equal(m:s32("rings_taken"), 1)
  assert_equal(m:s32("things[0].size"), 0)
end)

test("leaves the game its sprites, matrices and tiles", function(m)
  local OAM, TILES, HIDDEN = 0x07000000, 0x06014000, 0x0255
  local places = {}
  for entry = 0, 103 do
    for halfword = 0, entry < 32 and 3 or 2 do places[#places + 1] = OAM + 8 * entry + 2 * halfword end
  end
  for offset = 0, 256 * 32 - 2, 2 do places[#places + 1] = TILES + offset end
  for _, place in ipairs(places) do m:write_u16(place, HIDDEN) end
  voxel.fly(m, voxel.flight_with_objects(8))
  for _, place in ipairs(places) do assert_equal(m:u16(place), HIDDEN) end
end)

test("voxel_init forgets the objects, and hides their sprites", function(m)
  local OAM, HIDDEN = 0x07000000, 0x0200
  assert(m:s32("shown_count") > 0)
  m:call("voxel_init", m:address("island"))
  for entry = 104, 127 do assert_equal(m:u16(OAM + 8 * entry), HIDDEN) end
  m:run(5)
  assert_equal(m:s32("shown_count"), 0)
end)
