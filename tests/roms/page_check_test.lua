-- m:check_pages, on ROMs with a planted fault.
local SINGLE_BUFFERED, LATE_FLIP, DISPLAY_OFF, OTHER_WRITER, EARLY_FLIP, BELOW_THE_PICTURE, IN_THE_BLANK =
  1, 2, 3, 4, 5, 6, 7

local function run_with(m, fault, options)
  local check = m:check_pages(options)
  m:run(4)
  m:write_u8("fault", fault)
  m:run(8)
  return check:finish()
end

local function catches(m, fault, text, options)
  local check = m:check_pages(options)
  m:run(4)
  m:write_u8("fault", fault)
  assert_fails(function() m:run(8) end, text)
  check:finish()
end

local function on_either_console(name)
  test(name .. " passes a game that flips in the blank", function(m)
    assert_equal(run_with(m, 0), 12)
  end)

  test(name .. " catches a single-buffered game", function(m)
    catches(m, SINGLE_BUFFERED, "was drawn into while it was shown")
  end)

  test(name .. " catches a flip in the middle of the screen", function(m)
    catches(m, LATE_FLIP, name == "GBA" and "on line 80;" or "in the middle of the screen")
  end)

  test(name .. " lets a game draw with the display off", function(m)
    assert_equal(run_with(m, DISPLAY_OFF), 12)
  end)

  test(name .. " catches the other way of writing", function(m)
    catches(m, OTHER_WRITER, name == "GBA" and "by a write to video memory" or "by CPU write of 2x1 at (0, 0)")
  end)
end

rom "../../build/roms/page_probe.gba"
setup(function(m) m:run(10) end)
on_either_console("GBA")

test("the check goes on through a power cycle", function(m)
  local check = m:check_pages()
  m:run(3)
  m:power_cycle()
  m:run(10)
  m:write_u8("fault", LATE_FLIP)
  assert_fails(function() m:run(8) end, "on line 80;")
  check:finish()
end)

rom "../../build/roms/page_probe_msx.rom"
setup(function(m)
  m:run_until_call("vdp_wait_blank", 600)
  m:run(2)
end)
on_either_console("MSX2")

test("catches a flip before the engine ends", function(m)
  catches(m, EARLY_FLIP, "cycles before the end of its HMMV of 128x160 at (16, 8)")
end)

test("lets a game use the lines below the picture", function(m)
  assert_equal(run_with(m, BELOW_THE_PICTURE), 12)
end)

test("drawing in the blank is a fault by default", function(m)
  catches(m, IN_THE_BLANK, "by HMMV of 8x8 at (16, 0)")
end)

test("allow_in_blank allows what ends in the blank, and no more", function(m)
  assert_equal(run_with(m, IN_THE_BLANK, { allow_in_blank = true }), 12)
  m:write_u8("fault", 0)
  catches(m, SINGLE_BUFFERED, "while it was shown", { allow_in_blank = true })
end)

test("a mask allows what lies wholly inside it", function(m)
  assert_equal(run_with(m, IN_THE_BLANK, { mask = { { 16, 0, 8, 8 } } }), 12)
  m:write_u8("fault", 0)
  m:run(2)
  catches(m, IN_THE_BLANK, "while it was shown", { mask = { { 16, 0, 8, 7 } } })
end)

test("a check that saw no flip fails", function(m)
  assert_fails(function() m:check_pages():finish() end, "saw no flip in 0 frames")
end)

test("a rewind to read video memory hides no fault", function(m)
  m:each_frame(function() m:vram(0, 1) end)
  catches(m, EARLY_FLIP, "before the end of its HMMV")
end)

rom "../../build/roms/scroll.bin"

test("a console with no pages is refused", function(m)
  assert_fails(function() m:check_pages() end, "has no bitmap pages")
end)
