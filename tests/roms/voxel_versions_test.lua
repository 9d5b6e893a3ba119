local voxel = require "gba_voxel"

local function turn_for(m, frames)
  m:hold("up+left")
  voxel.next_picture(m)
  voxel.next_picture(m)
  return m:count_pictures(frames)
end

local function assert_rate(m, flight, least)
  local count, _, console_fps = voxel.time_flight(m, flight)
  assert(count.fps >= least and console_fps >= least, ("%.2f, and %.2f on a console"):format(count.fps, console_fps))
end

rom "../../build/roms/voxel_plain.gba"

test("plain: is the exact renderer but for rounding, within its budget", function(m)
  local pose = voxel.flight()[29]
  m:run(1)
  voxel.place(m, pose)
  m:write_u8("remote_control", 1)
  voxel.plain_sky(m)
  local p = m:profile(function() voxel.next_picture(m) end)
  m:check_psnr(voxel.exact_path(pose), 38)
  m:golden("plain")
  p:budget("voxel_wide_column", 360000)
end)

rom "../../build/roms/voxel_tables.gba"

test("tables: is close to the exact renderer, within its budget", function(m)
  m:run(1)
  local p = m:profile(function() voxel.assert_quality(m, voxel.flight(32), 24.5, 0.5) end)
  m:golden("tables")
  p:budget("voxel_render", 3300000)
end)

test("tables: draws 5 pictures a second on the flight, which turns, on a console too", function(m)
  m:run(1)
  assert_rate(m, voxel.flight(8), 5)
end)

rom "../../build/roms/voxel_tween.gba"

test("tween: draws 18 pictures a second on the flight, on a console too", function(m)
  m:run(1)
  assert_rate(m, voxel.flight(4), 18)
end)

test("tween: each angle's copy of the loop looks the right way", function(m)
  m:run(1)
  voxel.assert_quality(m, voxel.flight(2), 22.5, 1.5, true)
  m:golden("tween")
end)

test("tween: the screen moves between the pictures that it renders", function(m)
  m:run(1)
  local count
  m:profile(function() count = turn_for(m, 120) end):budget("voxel_render", 750000)
  assert_equal(count.rendered, 40)
  assert_equal(count.moved, 80)
end)

rom "../../build/roms/voxel_128.gba"

test("128 samples a column take 300,000 cycles on average", function(m)
  m:run(10)
  m:profile(function() voxel.fly(m, voxel.flight()) end):budget("voxel_render", { mean = 300000 })
  voxel.assert_quality(m, voxel.flight(4), 25.9, 0.5)
end)

for _, variant in ipairs { "doubled", "wide", "128_samples", "tables" } do
  rom("../../build/roms/voxel_twins_" .. variant .. ".gba")

  test("the tuned loop equals its plain twin: " .. variant, function(m)
    m:run_until(function() return m:u32("columns") >= 2000 end, 2000)
    assert_equal(m:u32("mismatches"), 0)
    local full, empty = m:u32("full_columns"), m:u32("empty_columns")
    assert(full > 50 and empty > 50 and full + empty < 1000, "the columns are not a fair mix")
  end)
end
