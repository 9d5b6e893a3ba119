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
    local flight, count = voxel.flight(version.step)
    m:run(1)
    voxel.fly(m, { flight[#flight] })
    local p = m:profile(function() count = m:count_pictures(function() voxel.fly(m, flight) end) end)
    local cycles = p:cycles("voxel_render")
    print(("gba.%s %d"):format(version.mean_key or version.rom .. "_mean_cycles", cycles.mean))
    report("worst_cycles", "%d", cycles.max)
    report("fps", "%.2f", count.fps)
  end)

  test(version.rom .. ": quality", function(m)
    m:run(1)
    local psnr, skyline = voxel.quality(m, voxel.flight(version.step), version.settle)
    report("psnr", "%.2f", psnr)
    report("skyline_error", "%.3f", skyline)
  end)
end
