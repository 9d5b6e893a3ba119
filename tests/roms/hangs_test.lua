-- Planted hangs, and healthy scenes that look like them, on one program that is built for each console.

local SCENES = {
  "lost_blank", "unset_flag", "busy_count", "busy_calls", "waits_for_door", "halted", "gives_up", "stuck_handler",
  "flag_in_main", "ending", "ticking_ending", "rare_button", "silent_menu", "paused", "long_load", "in_interrupt",
  "still_game", "long_delay", "door_in_main", "inlined_give_up", "then_shows_end", "then_idles", "then_gives_up",
  "then_waits_for_door", "then_waits_in_main",
}

-- Each hang, and the function that its report names.
local HANGS = {
  { "lost_blank", "wait" }, { "unset_flag", "wait_for_flag" }, { "busy_count", "count_to_odd" },
  { "busy_calls", "find_free_slot" }, { "waits_for_door", "wait_for_door" }, { "halted", "console_halt" },
  { "gives_up", "give_up" }, { "stuck_handler", "wait_in_handler" }, { "flag_in_main", "main" },
  { "then_gives_up", "give_up" }, { "then_waits_for_door", "wait_for_door" }, { "door_in_main", "main" },
  { "then_waits_in_main", "main" },
}

local HEALTHY = {
  "ending", "ticking_ending", "rare_button", "silent_menu", "paused", "long_load", "in_interrupt", "still_game",
  "long_delay", "then_shows_end", "then_idles",
}

local function enter(m, scene)
  for number, name in ipairs(SCENES) do
    if name == scene then return m:write_u8("scene", number) end
  end
  error("no scene " .. scene)
end

-- These take long, so each runs on one console.
local ON_ONE_CONSOLE = {
  busy_count = "Mega Drive", long_load = "Mega Drive", paused = "Mega Drive", still_game = "Mega Drive",
  long_delay = "GBA", then_shows_end = "GBA", then_gives_up = "GBA", then_waits_for_door = "GBA",
  door_in_main = "GBA", then_idles = "GBA", then_waits_in_main = "GBA",
}

local function suite(console, file, too_many_sprites)
  rom("../../build/roms/" .. file)

  setup(function(m)
    m:run_until(function() return m:u16("ticks") == 20 and m:u8("scene") == 0 end, 600)
  end)

  local function case(name, body)
    test(console .. ": " .. name, body)
  end

  local function scene_case(scene, name, body)
    if (ON_ONE_CONSOLE[scene] or console) == console then case(scene .. name, body) end
  end

  for _, hang in ipairs(HANGS) do
    local scene, culprit = table.unpack(hang)
    scene_case(scene, " is a hang", function(m)
      local frame = m.frame + 1
      enter(m, scene)
      -- openMSX looks late, so only one of its hangs waits for that.
      local frames = console == "MSX" and scene ~= "unset_flag" and 20 or 7000
      local message = assert_fails(function() m:run(frames) end, "crashed in frame " .. frame .. ": hang")
      assert(message:match("^[^\n]* in [%w_.:]*" .. culprit), message)
      assert(message:match("backtrace: [^\n]*main"), message)
      assert(m.frame <= frame + (console == "MSX" and 6300 or 600))
    end)
  end

  for _, scene in ipairs(HEALTHY) do
    scene_case(scene, " is no hang", function(m)
      enter(m, scene)
      m:run(620)
    end)
  end

  case("a hang behind a picture that was still already is found", function(m)
    enter(m, "still_game")
    m:run(700)
    local frame = m.frame + 1
    enter(m, "unset_flag")
    assert_fails(function() m:run(600) end, "crashed in frame " .. frame .. ": hang")
  end)

  case("the report is the same however the run is split", function(m)
    local frame = m.frame + 1
    enter(m, "unset_flag")
    assert_fails(function()
      for _ = 1, 100 do m:run(7) end
    end, "crashed in frame " .. frame .. ": hang")
    if console ~= "MSX" then assert_equal(m.frame % 300, 0) end
  end)

  for _, scene in ipairs({ "lost_blank", "unset_flag", "ending" }) do
    case("after " .. scene .. ", no budget holds and no tick passes", function(m)
      m:allow_crash("hang")
      enter(m, scene)
      m:run(3)
      local p = m:profile(10)
      assert_fails(function() p:budget("frame", "100%") end, "the game never woke")
      assert_fails(function() p:budget("lag_frames", 10) end, "the game never woke")
      assert_fails(function() m:run_ticks(5) end, "run_ticks")
    end)
  end

  case("a game that lives in its interrupt has budgets and ticks", function(m)
    enter(m, "in_interrupt")
    m:run(3)
    m:profile(10):budget("frame", "50%")
    local frame = m.frame
    m:run_ticks(5)
    assert_equal(m.frame, frame + 5)
  end)

  case("a wait that runs out says where the CPU is", function(m)
    enter(m, "rare_button")
    local where = "wait_for_rare_button"
    assert_fails(function() m:run_until(function() return false end, 5) end, where)
    assert_fails(function() m:run_until_call("animate", 5) end, where)
  end)

  case("the budget on dropped sprites names the frame and the line", function(m)
    m:write_u8("sprites", 4)
    m:profile(4):budget("sprites_dropped", 0)
    local frame = m.frame + 3
    local p = m:profile(function()
      m:run(2)
      m:write_u8("sprites", too_many_sprites)
      m:run(3)
    end)
    assert(p.sprites_dropped >= 8)
    p:budget("sprites_dropped", p.sprites_dropped)
    assert_fails(function() p:budget("sprites_dropped", p.sprites_dropped - 1) end,
      "of frame " .. frame .. ", the first being line 50")
  end)
end

suite("Mega Drive", "hangs_md.bin", 24)
suite("GBA", "hangs_gba.gba", 40)

test("the handler of an allowed crash is no hang", function(m)
  m:crash_on_call("give_up")
  m:allow_crash("fatal_call")
  enter(m, "gives_up")
  m:run(620)
end)

test("a game that has got over an allowed crash can still hang", function(m)
  m:crash_on_call("pause")
  m:allow_crash("fatal_call")
  enter(m, "paused")
  m:run(5)
  m:press("a")
  m:run(200)
  enter(m, "unset_flag")
  assert_fails(function() m:run(600) end, "hang")
end)

suite("MSX", "hangs_msx.rom", 9)

for _, cure in ipairs({ { "reset" }, { "power_cycle" }, { "write_u8", "scene", 0 } }) do
  test(cure[1] .. " does not hide a hang from a look that openMSX has put off", function(m)
    local frame = m.frame + 1
    enter(m, "unset_flag")
    assert_fails(function()
      m:run(600)
      m[cure[1]](m, table.unpack(cure, 2))
      error("the hang went unseen")
    end, "crashed in frame " .. frame .. ": hang")
  end)
end
