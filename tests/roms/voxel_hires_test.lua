local voxel = require "gba_voxel"

rom "../../build/roms/voxel_hires.gba"

setup(function(m)
  m:run(10)
  voxel.next_picture(m)
end)

local function assert_two_frames_each(m, poses)
  local start = m.frame
  voxel.fly(m, poses)
  assert_equal(m.frame - start, 2 * (#poses + 1))
end

test("shows the terrain at full width", function(m) m:golden("start") end)

test("takes two frames for each pose of the flight", function(m)
  m:profile(function() assert_two_frames_each(m, voxel.flight()) end):budget("voxel_render", 2 * m.frame_cycles)
end)

test("takes two frames low over ridges and in the heaviest views", function(m)
  assert_two_frames_each(m, voxel.low_poses(m, 150))
  assert_two_frames_each(m, voxel.HEAVIEST)
end)

test("renders every second frame of a random flight", function(m)
  m:check_pages()
  m:hold("up")
  m:run(4)
  local count = m:count_pictures(function() voxel.wander(m, 3, 600) end)
  assert_equal(count.rendered, 300)
end)

test("is within 24.5 dB and half a row of the exact renderer", function(m)
  voxel.assert_quality(m, voxel.flight(4), 24.5, 0.5)
end)
