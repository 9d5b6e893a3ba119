-- The scale probe on each console. The MSX's golden holds on blueMSX too.

local function suite(console, file, options, voices, channel)
  rom("../../build/roms/" .. file, options)

  setup(function(m)
    m:run_until(function() return m:u8("has_started") == 1 and m:u8("voice") == 1 end, 600)
    m:write_u8("voice", 0)
    m:run(3)
  end)

  test(console .. " plays each voice", function(m)
    local s = m:sound(function()
      for voice = 1, voices do
        m:write_u8("voice", voice)
        m:run(30)
      end
    end)
    s:golden("voices")
  end)

  test(console .. " is silent until it is told to play", function(m)
    assert(m:sound(10).silent)
    m:write_u8("voice", 1)
    local start = m.frame
    local s = m:sound(9)
    assert(not s.silent and s:plays(channel))
    assert_equal(#s.notes, 1)
    local note = s.notes[1]
    assert_equal({ note.channel, note.frame, note.length }, { channel, start + 1, 8 })
    assert_equal({ note.pitch, note.held }, { "C4", false })
  end)

  test(console .. " holds a note from before, through a profile", function(m)
    m:write_u8("voice", 1)
    m:run(2)
    local notes = m:sound(function()
      m:run(1)
      m:profile(2)
      m:run(4)
    end).notes
    assert_equal({ #notes, notes[1].pitch, notes[1].held, notes[1].length }, { 1, "C4", true, 7 })
  end)

  test(console .. " hears the functions that the test calls", function(m)
    local start = m.frame
    local notes = m:sound(function()
      m:call("console_note_on", 1, 0)
      m:run(4)
      m:call("console_note_off", 1)
      m:run(2)
      m:call("console_note_on", 1, 5)
      m:run(3)
    end).notes
    assert_equal(#notes, 2)
    assert_equal({ notes[1].pitch, notes[1].frame, notes[1].length }, { "C4", start + 1, 4 })
    assert_equal({ notes[2].pitch, notes[2].frame, notes[2].length }, { "A4", start + 7, 3 })
  end)

  for _, restart in ipairs({ "reset", "power_cycle" }) do
    test(console .. " ends a note at a " .. restart, function(m)
      m:write_u8("voice", 1)
      local notes = m:sound(function()
        m:run(3)
        m[restart](m)
        m:run(2)
      end).notes
      assert_equal({ notes[1].pitch, notes[1].length }, { "C4", 3 })
    end)
  end
end

suite("Mega Drive", "scale_md.bin", {}, 4, "FM 3")
suite("GBA", "scale_gba.gba", {}, 5, "Square 1")
suite("MSX", "scale_msx.rom", { options = { mapper = "KonamiSCC", extension = "msx-music" } }, 3, "PSG A")
