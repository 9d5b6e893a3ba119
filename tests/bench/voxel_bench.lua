-- The figures of docs/gba-voxel.md, which ci/bench.d/gba gathers from what each test prints.
package.path = debug.getinfo(1, "S").source:match("^@(.*/)") .. "../roms/?.lua;" .. package.path
local voxel = require "gba_voxel"

-- The plain version takes seconds a picture, so it flies only every `step`th pose.
local VERSIONS = {
  { rom = "voxel_plain", step = 16 },
  { rom = "voxel_tables" },
  { rom = "voxel_tween", settle = true },
  { rom = "voxel" },
  { rom = "voxel_hires" },
  { rom = "voxel_128", mean_key = "mean_cycles_128_samples" },
}

for _, version in ipairs(VERSIONS) do
  local function report(key, format, value)
    print(("gba.%s_%s " .. format):format(version.rom, key, value))
  end

  rom("../../build/roms/" .. version.rom .. ".gba")

  test(version.rom .. ": speed", function(m)
    m:run(1)
    local count, p, console_fps = voxel.time_flight(m, voxel.flight(version.step))
    local cycles = p:cycles("voxel_render")
    print(("gba.%s %d"):format(version.mean_key or version.rom .. "_mean_cycles", cycles.mean))
    report("worst_cycles", "%d", cycles.max)
    report("fps", "%.2f", count.fps)
    report("console_fps", "%.2f", console_fps)
  end)

  test(version.rom .. ": quality", function(m)
    m:run(1)
    local psnr, skyline = voxel.quality(m, voxel.flight(version.step), version.settle)
    report("psnr", "%.2f", psnr)
    report("skyline_error", "%.3f", skyline)
  end)
end

rom "../../build/roms/voxel.gba"

test("objects: speed", function(m)
  m:run(10)
  local count, p, console_fps = voxel.time_flight(m, voxel.flight_with_objects())
  print(("gba.voxel_objects_fps %.2f"):format(count.fps))
  print(("gba.voxel_objects_console_fps %.2f"):format(console_fps))
  print(("gba.voxel_objects_mean_cycles %d"):format(p:cycles("console_busy").mean))
  print(("gba.voxel_objects_worst_cycles %d"):format(p:cycles("console_busy").max))
  print(("gba.voxel_objects_find_cycles %d"):format(p:cycles("find_objects").mean))
  print(("gba.voxel_objects_show_cycles %d"):format(p:cycles("object_sprites_show").mean))
end)

test("objects: quality", function(m)
  m:run(10)
  local with_sprites, ground = voxel.quality_with_objects(m, voxel.flight_with_objects())
  print(("gba.voxel_objects_ground_psnr %.2f"):format(ground))
  print(("gba.voxel_objects_screen_psnr %.2f"):format(with_sprites))
end)

test("a game that takes a fifth of each frame", function(m)
  m:run(10)
  m:write_s32("game_lines", voxel.FRAME_LINES // 5 + 1)
  local _, _, console_fps = voxel.time_flight(m, voxel.flight())
  print(("gba.voxel_busy_game_console_fps %.2f"):format(console_fps))
  print(("gba.voxel_busy_game_psnr %.2f"):format((voxel.quality(m, voxel.flight()))))
end)
