-- Each DMA of the two probes, against their sources.

local function assert_has(found, expected)
  for key, value in pairs(expected) do
    assert_equal(found[key], value, key)
  end
end

local function assert_text(text, pattern)
  assert(text:find(pattern), text)
end

local function profile_with_a_press(m)
  return m:profile(function()
    m:run(2)
    m:press("a", 1)
  end)
end

rom "../../build/roms/bus_md.bin"

setup(function(m) m:run(20) end)

test("the Mega Drive's transfers have their sources, destinations, scanlines and callers", function(m)
  local p = m:profile(3)
  assert_equal(#p:dma(), 9)
  local art, colours, split = table.unpack(p:dma(22))
  assert_has(art, { frame = 22, kind = "transfer", source = m:address("tiles") + 64, source_symbol = "tiles",
    source_offset = 64, target = "VRAM", destination = 0x2000, bytes = 512, runs = 1, scanline = 225 })
  assert_has(colours, { source_symbol = "colours", source_offset = 0, target = "CRAM", destination = 0, bytes = 128 })
  assert_has(split, { source_symbol = "scroll", target = "VSRAM", bytes = 4, scanline = 100 })
  assert_text(art.caller, "^start_dma %(bus.c:%d+%)$")
  assert_text(art.backtrace, "^start_dma %(bus.c:%d+%) < send_art %(bus.c:%d+%) < main")
  assert_text(split.backtrace, " < split_screen ")
  assert(art.backtrace ~= colours.backtrace, "two calls in one function have one line")
  assert_equal(p.frames[2].dma_bytes, 644)
end)

test("a fill has no source, and a copy's lies in VRAM", function(m)
  local _, _, fill, copy = table.unpack(profile_with_a_press(m):dma(23))
  assert_has(fill, { kind = "fill", target = "VRAM", destination = 0x4000, bytes = 1000 })
  assert_has(copy, { kind = "copy", source = 0x2000, destination = 0x6000, bytes = 100 })
  assert(not fill.source and not fill.source_symbol and not copy.source_symbol)
  assert_text(fill.caller, "^fill_and_copy ")
end)

test("the budget holds the fullest frame, and names its largest DMAs", function(m)
  local p = profile_with_a_press(m)
  assert_equal(p.dma_bytes, 1744)
  p:budget("dma_bytes", 1744)
  local function over() p:budget("dma_bytes", 1743) end
  assert_fails(over, "DMA moved 1,744 bytes in frame 23 (budget 1,743)\n  1,000 from (fill) to VRAM 0x4000")
  assert_fails(over, "512 from tiles+64 to VRAM 0x2000 on scanline 225, by start_dma (bus.c:")
end)

test("a profile of listed functions follows DMA only on request", function(m)
  assert_fails(function() m:profile(2, { functions = "send_art" }):dma() end, "video = true")
  local p = m:profile(2, { functions = "send_art", video = true })
  assert_equal(p.dma_bytes, 644)
  assert_text(p:dma()[1].backtrace, "^start_dma ")
end)

test("a test's own call of a function is none of the game's DMA", function(m)
  assert_equal(m:profile(function()
    m:run(1)
    m:call("send_art")
    m:run(1)
  end).dma_bytes, 644)
end)

rom "../../build/roms/dma_gba.gba"

setup(function(m) m:run(20) end)

local function by_target(list)
  local found = {}
  for _, dma in ipairs(list) do
    found[dma.kind == "sound" and "sound" or dma.target] = dma
  end
  return found
end

test("the GBA's transfers have their sources, destinations, scanlines and callers", function(m)
  local found = by_target(m:profile(3):dma(22))
  assert_has(found.VRAM, { kind = "transfer", channel = 3, source_symbol = "tiles", source_offset = 64,
    destination = 0x06002000, bytes = 512, scanline = 160 })
  assert_has(found.palette, { source_symbol = "tiles", destination = 0x05000000, bytes = 32, scanline = 100 })
  assert_text(found.VRAM.backtrace, "^start_dma %(dma.c:%d+%) < send_art %(dma.c:%d+%) < main")
end)

test("a DMA that repeats is listed once a frame, with all that it moved, from the first frame on", function(m)
  for _ = 1, 5 do
    local p = m:profile(1)
    local found = by_target(p:dma())
    assert_equal(#p:dma(), 5)
    assert_has(found.registers, { kind = "hblank", channel = 0, source_symbol = "wave", source_offset = 0,
      destination = 0x04000010, runs = 160, bytes = 320, scanline = 0 })
    assert_has(found.sound, { channel = 1, source_symbol = "song", destination = 0x040000A0, runs = 19, bytes = 304 })
    assert_has(found.OAM, { kind = "vblank", channel = 2, source_symbol = "sprites", bytes = 64, scanline = 160 })
    assert_text(found.registers.backtrace, " < send_art ")
    assert_text(found.sound.backtrace, "^start_dma %(dma.c:%d+%)$")
    assert_equal(p.dma_bytes, 512 + 32 + 320 + 304 + 64)
  end
end)

test("a fill of RAM names the variable", function(m)
  assert_has(by_target(profile_with_a_press(m):dma()).RAM,
    { kind = "fill", source_symbol = "zero", destination_symbol = "buffer", destination_offset = 4, bytes = 396 })
end)

rom "../../build/roms/marked_md.bin"

test("a budget on DMA that never ran cannot be checked", function(m)
  m:run(20)
  local p = m:profile(2)
  assert_equal(#p:dma(), 0)
  assert_fails(function() p:budget("dma_bytes", 100) end, "no DMA ran")
end)
