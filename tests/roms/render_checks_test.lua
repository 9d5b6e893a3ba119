local function assert_count(count, rendered, moved, repeated)
  assert_equal(("%d rendered, %d moved, %d repeated"):format(count.rendered, count.moved, count.repeated),
    ("%d rendered, %d moved, %d repeated"):format(rendered, moved, repeated))
end

rom "../../build/roms/voxel.gba"

local ELSEWHERE = "../../build/roms/voxel_exact/1.png"

setup(function(m) m:run(10) end)

test("flipping between equal pages renders nothing", function(m)
  assert_count(m:count_pictures(20), 0, 0, 20)
end)

test("a change of colours alone is not rendering", function(m)
  -- This removes the objects. With them the frame is so full that the time to set the sky would cost detail.
  m:write_u8("remote_control", 1)
  m:run(3)
  local count = m:count_pictures(function() m:press("select") end)
  assert_equal(count.rendered, 0)
  assert(count.moved > 0)
end)

test("the rate is in the console's frames a second", function(m)
  m:hold("left")
  m:run(1)
  assert(math.abs(m:count_pictures(30).fps - 59.73) < 0.01)
end)

test("a count of no frames is refused, and an error in its function comes through", function(m)
  assert_fails(function() m:count_pictures(function() end) end, "no frame ran")
  assert_fails(function() m:count_pictures(function() error("my own fault") end) end, "my own fault")
  assert_equal(m:count_pictures(3).frames, 3)
end)

test("PSNR passes at its limit and fails above it", function(m)
  local psnr = m:view("screen"):psnr(ELSEWHERE)
  assert_equal(m:check_psnr(ELSEWHERE, psnr), psnr)
  assert_fails(function() m:check_psnr(ELSEWHERE, psnr + 0.01) end, 'PSNR against "1.png" is')
  assert_equal(m:check_psnr(m:view("screen"), 99), math.huge)
end)

test("PSNR takes a picture and a mask", function(m)
  local screen = m:view("screen")
  local sky = { mask = { { 0, 0, 240, 80 } } }
  local lower_half = screen:crop(0, 80, 240, 80):psnr(load_image(ELSEWHERE):crop(0, 80, 240, 80))
  assert_equal(m:check_psnr(ELSEWHERE, 1, sky), lower_half)
  assert_equal(m:check_psnr(ELSEWHERE, 1, screen, sky), lower_half)
end)

test("a PSNR check that cannot be made fails", function(m)
  assert_fails(function() m:check_psnr("missing.png", 20) end, "missing.png")
  assert_fails(function() m:check_psnr(ELSEWHERE, 0) end, "checks nothing")
  assert_fails(function() m:check_psnr(ELSEWHERE, 20, m:view("screen"):crop(0, 0, 8, 8)) end, "one size")
  assert_fails(function() m:check_psnr(ELSEWHERE, 20, { mask = { { 0, 0, 240, 160 } } }) end, "mask")
end)

rom "../../build/roms/scroll_per_tile.bin"

test("scrolling a tile plane moves the picture, though columns are written off the screen", function(m)
  m:run(60)
  m:hold("right")
  m:run(4)
  assert_count(m:count_pictures(40), 0, 40, 0)
end)
