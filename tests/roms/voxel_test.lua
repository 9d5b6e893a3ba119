local voxel = require "gba_voxel"

rom "../../build/roms/voxel.gba"

setup(function(m) m:run(10) end)

local function assert_every_frame_rendered(m, scene)
  local count
  local p = m:profile(function() count = m:count_pictures(scene) end)
  p:budget("frame", "100%")
  assert_equal(count.rendered, count.frames)
  return p
end

-- The first view is so heavy that a few columns share rays, and which ones depends on the compiler.
test("shows the terrain under a fading sky", function(m)
  m:hold("up+left+a")
  m:run(15)
  m:golden("taking off")
  m:run(45)
  m:golden("climbing")
end)

test("the pad flies, turns, climbs and dives", function(m)
  local function change(field, buttons)
    local read = field == "camera.yaw" and m.u16 or m.s32
    local before = read(m, field)
    m:press(buttons, 10)
    return read(m, field) - before
  end
  voxel.place(m, { x = 500, y = 400, height = 200, yaw = 90, horizon = 60 })
  assert_equal(change("camera.y", "up"), 15 * voxel.UNIT)
  assert_equal(change("camera.y", "down"), -15 * voxel.UNIT)
  assert_equal(change("camera.height", "a"), 10 * voxel.UNIT)
  assert_equal(change("camera.height", "b"), -10 * voxel.UNIT)
  assert_equal(change("camera.yaw", "right"), 1920)
  assert_equal(change("camera.yaw", "left"), -1920)
end)

test("the ceiling keeps the ground in view", function(m)
  m:hold("a")
  m:run(200)
  assert_equal(m:s32("camera.height"), 280 * voxel.UNIT)
  local page = m:view("page" .. m:shown_page())
  -- Pages lie bottom up, and sky is clear.
  for x = 0, 239 do assert(page:opaque(x, 20), "no ground in column " .. x) end
end)

test("renders every frame of the flight", function(m)
  m:write_u8("remote_control", 1)
  voxel.place(m, voxel.flight()[128])
  m:run(1)
  local p = assert_every_frame_rendered(m, function() voxel.fly(m, voxel.flight()) end)
  p:budget("voxel_render", { mean = 245000 })
end)

test("renders every frame low over ridges, facing cliffs, and in the heaviest views", function(m)
  local poses = voxel.low_poses(m, 400)
  table.move(voxel.HEAVIEST, 1, #voxel.HEAVIEST, #poses + 1, poses)
  m:profile(function() voxel.fly(m, poses) end):budget("frame", "100%")
end)

for seed = 1, 2 do
  test("random flight " .. seed .. " never lags or touches the ground", function(m)
    m:each_frame(function()
      local x, y = m:s32("camera.x") / voxel.UNIT, m:s32("camera.y") / voxel.UNIT
      assert(m:s32("camera.height") >= (voxel.ground(m, x, y) + 16) * voxel.UNIT)
    end)
    m:profile(function() voxel.wander(m, seed, 900) end):budget("frame", "100%")
  end)
end

test("is within 26 dB and half a row of the exact renderer", function(m)
  voxel.assert_quality(m, voxel.flight(), 26, 0.5)
end)

test("a game that takes a fifth of each frame costs detail, and no frame", function(m)
  m:write_s32("game_lines", voxel.FRAME_LINES // 5 + 1)
  local count, _, console_fps = voxel.time_flight(m, voxel.flight())
  assert(count.rendered == count.frames and console_fps == count.fps, ("%.2f on a console"):format(console_fps))
  voxel.assert_quality(m, voxel.flight(2), 25.5, 0.6)
end)

test("a game that takes half of each frame gets every second one, in full detail", function(m)
  m:write_s32("game_lines", voxel.FRAME_LINES // 2)
  local count = voxel.time_flight(m, voxel.flight(8))
  assert_equal(2 * count.rendered, count.frames)
  local columns, whole_pictures = 0, 0
  m:on_call("voxel_column", function() columns = columns + 1 end)
  m:on_call("voxel_show", function()
    if columns == 120 then whole_pictures = whole_pictures + 1 end
    columns = 0
  end)
  voxel.fly(m, voxel.HEAVIEST)
  assert(whole_pictures >= #voxel.HEAVIEST, "only " .. whole_pictures .. " had a ray for each column")
end)

test("leaves the game 12 KiB of IWRAM", function(m) m:size_budget("iwram", 20480) end)

test("leaves nothing of older pictures in the sky", function(m)
  local function picture_after(earlier)
    local pose = voxel.flight()[30]
    voxel.fly(m, { earlier, earlier, pose, pose, pose })
    return m:view("screen")
  end
  local buried = { x = 300, y = 760, height = 0, yaw = 0, horizon = 80 }
  local looking_up = { x = 300, y = 760, height = 500, yaw = 0, horizon = 400 }
  assert(picture_after(buried) == picture_after(looking_up))
end)

test("never draws on the page that is shown", function(m)
  m:check_pages()
  m:hold("up+right")
  m:run(60)
  voxel.fly(m, { { x = 300, y = 760, height = 0, yaw = 0, horizon = 80 }, voxel.HEAVIEST[1] })
end)
