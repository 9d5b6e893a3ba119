-- What the voxel tests and the benchmark share: the flight, steering by memory, and measures of quality.
local voxel = { UNIT = 256, TURN = 65536, FRAME_LINES = 228 }

local here = debug.getinfo(1, "S").source:match("^@(.*/)") or "./"
local SKY, WIDTH, HEIGHT = 0x8CBDFF, 240, 160
local SLOWEST_PICTURE = 600 -- frames

-- Every `step`th pose of the flight. Each knows its number, which names its exact picture.
function voxel.flight(step)
  local poses, number = {}, 0
  for line in io.lines(here .. "../../roms/gba/voxel/terrain/flight.csv") do
    local x, y, height, yaw, horizon = line:match("^([%d.]+),([%d.]+),([%d.]+),([%d.]+),(%d+)")
    if x then
      number = number + 1
      if (number - 1) % (step or 1) == 0 then
        poses[#poses + 1] = { x = x, y = y, height = height, yaw = yaw, horizon = horizon, number = number }
      end
    end
  end
  return poses
end

-- The same poses, each with the 16 objects that the exact renderer scattered in its view.
function voxel.flight_with_objects(step)
  local objects = {}
  for line in io.lines(here .. "../../build/roms/voxel_exact/objects.csv") do
    local number, kind, x, y, height, size = line:match("^(%d+),(%d),(.-),(.-),(.-),(%d+)$")
    number = tonumber(number)
    objects[number] = objects[number] or {}
    table.insert(objects[number], { kind = tonumber(kind), x = x, y = y, height = height, size = size })
  end
  local poses = voxel.flight(step)
  for _, pose in ipairs(poses) do pose.objects = objects[pose.number] end
  return poses
end

function voxel.ground(m, x, y)
  return m:u16(m:address("island_near") + 2 * (math.floor(y) % 1024 * 1024 + math.floor(x) % 1024)) >> 8
end

-- Seeded poses as low as the pilot flies, with the horizon anywhere on the screen.
function voxel.low_poses(m, count)
  local poses = {}
  math.randomseed(6)
  for i = 1, count do
    local x, y = math.random(0, 1023), math.random(0, 1023)
    poses[i] = { x = x, y = y, height = voxel.ground(m, x, y) + 16, yaw = math.random(0, 359),
      horizon = math.random(40, 159) }
  end
  return poses
end

-- The heaviest views that searches have found: low over the sea, where every sample of a long shore shows.
voxel.HEAVIEST = {
  { x = 62, y = 962, height = 36, yaw = 63, horizon = 40 },
  { x = 72, y = 968, height = 36, yaw = 74, horizon = 52 },
  { x = 38, y = 992, height = 36, yaw = 77, horizon = 40 },
  { x = 76, y = 1020, height = 36, yaw = 180, horizon = 40 },
  { x = 917, y = 92, height = 42, yaw = 290, horizon = 40 },
  { x = 1002, y = 1001, height = 36, yaw = 304, horizon = 52 },
  { x = 582, y = 423, height = 50, yaw = 93, horizon = 40 },
}

function voxel.next_picture(m)
  local before = m:u32("pictures")
  m:run_until(function() return m:u32("pictures") > before end, SLOWEST_PICTURE)
end

local function round(value)
  return math.floor(value + 0.5)
end

local SPRITES = { [0] = "ring", "balloon", "tower" } -- by kind, which is also the palette bank

local function place_objects(m, objects)
  m:write_s32("remote_things", #objects)
  for i, object in ipairs(objects) do
    local thing = ("things[%d]."):format(i - 1)
    for _, field in ipairs { "x", "y", "height", "size" } do
      m:write_s32(thing .. field, round(object[field] * voxel.UNIT))
    end
    m:write_u32(thing .. "sprite", m:address(SPRITES[object.kind]))
    m:write_u8(thing .. "palette", object.kind)
  end
end

function voxel.place(m, pose)
  if pose.objects then place_objects(m, pose.objects) end
  m:write_s32("camera.x", round(pose.x * voxel.UNIT))
  m:write_s32("camera.y", round(pose.y * voxel.UNIT))
  m:write_s32("camera.height", round(pose.height * voxel.UNIT))
  m:write_u16("camera.yaw", round(pose.yaw / 360 * voxel.TURN) % voxel.TURN)
  m:write_s16("camera.horizon", round(pose.horizon))
end

-- Draws each pose once, at the ROM's own pace. `look` is called while that pose is on the screen, which is
-- while the next is being drawn.
function voxel.fly(m, poses, look)
  m:write_u8("remote_control", 1)
  voxel.place(m, poses[1])
  voxel.next_picture(m)
  for i, pose in ipairs(poses) do
    voxel.place(m, poses[i % #poses + 1])
    voxel.next_picture(m)
    if look then look(pose, i) end
  end
end

-- The exact pictures have the terrain's plain sky, which Select turns on.
function voxel.plain_sky(m)
  m:hold("select")
  voxel.next_picture(m)
  m:release("select")
end

-- The objects still take their time, but the screen shows the ground behind them.
local function hide_sprites(m)
  local DISPCNT, OBJ = 0x04000000, 1 << 12
  m:write_u16(DISPCNT, m:u16(DISPCNT) & ~OBJ)
end

function voxel.exact_path(pose, with_objects)
  return ("../../build/roms/voxel_exact/%s%d.png"):format(with_objects and "objects_" or "", pose.number)
end

local function sky_rows(picture, x)
  local low, high = 0, HEIGHT
  while low < high do
    local middle = (low + high) // 2
    if picture:pixel(x, middle) == SKY then low = middle + 1 else high = middle end
  end
  return low
end

local function noise_of(screen, exact)
  return 10 ^ (-screen:psnr(exact) / 10)
end

local function psnr_of(noise)
  return -10 * math.log(noise, 10)
end

local function measure(m, flight, settle)
  local poses, repeats = {}, settle and 2 or 1
  for i = 1, #flight * repeats do poses[i] = flight[(i - 1) // repeats + 1] end
  local noise, skyline = 0, 0
  voxel.fly(m, poses, function(pose, i)
    if i % repeats ~= 0 then return end
    local screen, exact = m:view("screen"), load_image(voxel.exact_path(pose))
    noise = noise + noise_of(screen, exact)
    for x = 0, WIDTH - 1 do skyline = skyline + math.abs(sky_rows(screen, x) - sky_rows(exact, x)) end
  end)
  return psnr_of(noise / #flight), skyline / (#flight * WIDTH)
end

-- PSNR in dB over all the pictures' pixels together, and the skyline's mean error in rows. With `settle` each
-- pose is drawn twice, for the version that guesses motion from the pose before.
function voxel.quality(m, flight, settle)
  voxel.plain_sky(m)
  return measure(m, flight, settle)
end

function voxel.assert_quality(m, flight, least_psnr, most_skyline, settle)
  local psnr, skyline = voxel.quality(m, flight, settle)
  assert(psnr >= least_psnr, ("PSNR is %.2f dB"):format(psnr))
  assert(skyline <= most_skyline, ("the skyline is %.3f rows out"):format(skyline))
end

-- PSNR with the objects on the screen, and of the ground behind them.
function voxel.quality_with_objects(m, flight)
  local noise = 0
  voxel.plain_sky(m)
  voxel.fly(m, flight, function(pose)
    assert_equal(m:s32("shown_count"), #pose.objects)
    noise = noise + noise_of(m:view("screen"), voxel.exact_path(pose, true))
  end)
  hide_sprites(m)
  return psnr_of(noise / #flight), (measure(m, flight))
end

-- Flies the poses, and gives the count of pictures, the profile, and the pictures a second that a console would
-- reach: there each takes the whole frames that its `console_busy` needs.
function voxel.time_flight(m, flight)
  local count
  voxel.fly(m, { flight[#flight - 1], flight[#flight] }) -- so that no picture that is counted repeats the last
  local p = m:profile(function() count = m:count_pictures(function() voxel.fly(m, flight) end) end)
  local console_frames, frames, busy = 0, 0, 0
  for i, frame in ipairs(p.frames) do
    frames, busy = frames + 1, busy + frame.console_busy
    if not frame.lag or i == #p.frames then
      console_frames = console_frames + math.max(frames, math.ceil(busy / m.frame_cycles))
      frames, busy = 0, 0
    end
  end
  return count, p, count.fps * #p.frames / console_frames
end

-- Flies by the pad, changing buttons at random. It mostly dives, since low views are the heaviest.
function voxel.wander(m, seed, frames)
  local function pick(...) return (select(math.random(select("#", ...)), ...)) end
  math.randomseed(seed)
  local last = m.frame + frames
  while m.frame < last do
    m:release()
    m:hold(pick("up", "up", "up", "down") .. pick("", "+left", "+right") .. pick("+b", "+b", "+b", "+a", "+select"))
    m:run(math.min(math.random(5, 60), last - m.frame))
  end
end

return voxel
