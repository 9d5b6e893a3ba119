#!/usr/bin/env bats
load common
load maze

# Each fault comes more than a second before its check, so that timing is no part of the answer.
plant_all_faults() {
    maze_test maze_test.lua "$1" <<'LUA'
for variable, value in pairs { shift = 3, slip = 5, tint = 1, blemish = 1, costume = 1, maze = 1 } do
  test(variable, function(m) plant(m, variable, value) m:run(70) m:golden("screen") end)
end
for name, frames in pairs { slow = 8, quick = 11 } do
  test(name, function(m) m:write_u8("drift", 1) m:run(faulty and frames or 10) m:golden("screen") end)
end
LUA
    run -0 goldframe test --update
    FAULT=1 run -1 goldframe test
    [[ $(diagnosis slow) == "timing: the golden appears 2 frames later;"* ]]
    [[ $(diagnosis quick) == "timing: the golden appears 1 frame earlier;"* ]]
    [ "$(diagnosis shift)" = "shift: the same picture, shifted 3 px up" ]
    [ "$(diagnosis tint)" = "colours: the same shapes in other colours: #00FF00 is now #FF0000 (palette entry 2)" ]
    [[ $(diagnosis maze) == "place: "* ]]
    says 'golden "screen" differs: 64 pixels; the change lies within 8x8 at (40, 56)'
}

diagnosis() {
    result ".tests[] | select(.name == \"$1\") | .checks[0].diagnosis | .kind + \": \" + .text"
}

@test "each planted fault is named on the Mega Drive" {
    plant_all_faults faults_md.bin
    [ "$(diagnosis slip)" = "shift: the same picture, with plane_a shifted 5 px up" ]
    [[ $(diagnosis blemish) == *"drawn by plane_a cell (5, 7) (tile 3)" ]]
    [[ $(diagnosis costume) == "colours: "*"#FFFF00 is now #FFFFFF (palette entry 3)" ]]
}

@test "each planted fault is named on the GBA" {
    plant_all_faults faults_gba.gba
    [ "$(diagnosis slip)" = "shift: the same picture, with bg0 shifted 5 px up" ]
    [[ $(diagnosis blemish) == *"drawn by bg0 cell (5, 7) (tile 3)" ]]
    [[ $(diagnosis costume) == "colours: "*"#FFFF00 is now #FFFFFF (palette entry 259)" ]]
}

@test "each planted fault is named on the MSX" {
    plant_all_faults faults_msx.rom
    [[ $(diagnosis blemish) == *"drawn by page0" ]]
}

@test "a view or a crop that a test passes in is traced to where it came from" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("plane", function(m) plant(m, "blemish", 1) m:run(70) m:golden("a", m:view("plane_a")) end)
test("crop", function(m)
  m:write_u8("drift", 1)
  m:run(faulty and 5 or 9)
  m:golden("a", m:view("screen"):crop(64, 32, 80, 80))
end)
test("size", function(m) m:golden("a", m:view("screen"):crop(0, 0, faulty and 40 or 48, 8)) end)
LUA
    run -0 goldframe test --update
    FAULT=1 run -1 goldframe test
    [[ $(diagnosis plane) == *"plane_a cell (5, 7) (tile 3)" ]]
    [[ $(diagnosis crop) == "timing: the golden appears 4 frames later"* ]]
    [ "$(diagnosis size)" = "size: the picture is 40x8, and the golden 48x8" ]
}

@test "only a test's first failures get second runs, and they leave the test as it was" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("late", function(m)
  m:write_u8("drift", 1)
  m:run(faulty and 8 or 10)
  local frame = m.frame
  for i = 1, 25 do m:golden("picture " .. i) end
  assert_equal(m.frame, frame)
end)
LUA
    run -0 goldframe test --update
    FAULT=1 run -1 goldframe test
    [ "$(result '[.tests[0].checks[] | select(.pending and .diff)] | length')" = 25 ]
    [ "$(result '[.tests[0].checks[] | select(.diagnosis.kind == "timing")] | length')" = 3 ]
    [ "$(find goldframe-out -name '*.gif' | wc -l)" = 3 ]
}

@test "a change that is no matter of timing is not searched for again, but another change is" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("two changes", function(m)
  plant(m, "blemish", 1)
  m:run(70)
  m:golden("first")
  m:golden("the same")
  plant(m, "blemish", 0)
  m:write_u8("drift", 1)
  m:run(faulty and 8 or 10)
  m:golden("late")
end)
LUA
    run -0 goldframe test --update
    FAULT=1 run -1 goldframe test
    [ "$(result '[.tests[0].checks[] | .animation != null] | join(" ")')" = "true false true" ]
    [[ $(result '.tests[0].checks[2].diagnosis.text') == "the golden appears 2 frames later"* ]]
}

@test "a golden holds in every kind of PNG, and a damaged one is named" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("kinds", function(m)
  m:golden("clear", m:view("sprites"))
  m:write_u8("drift", 1)
  m:golden_sequence("rise", 5)
end)
LUA
    run -0 goldframe test --update
    cp -r golden/maze/kinds stored
    for kind in PNG8 PNG32 PNG64; do
        for interlace in None PNG; do
            for name in clear rise; do
                convert "stored/$name.png" -interlace $interlace "$kind:golden/maze/kinds/$name.png"
            done
            run -0 goldframe test
        done
    done
    head -c 500 stored/rise.png >golden/maze/kinds/rise.png
    run -2 goldframe test
    says "rise.png: the PNG file is damaged (it is cut short); restore it, or replace it with --update"
    run -0 goldframe test --update
    cmp stored/rise.png golden/maze/kinds/rise.png
}

@test "a failure's replay gives its picture again" {
    write_test walk_test.lua crash_md.bin <<'LUA'
test("walks", function(m) m:run(20) m:press("right", 9) m:press("down+left", 4) m:golden("end") end)
LUA
    run -1 goldframe test --golden golden
    goldframe shot "$ROMS/crash_md.bin" --replay "goldframe-out/$(result '.tests[0].replay')" \
        --frames "$(result '.tests[0].frames')" -o again.png
    cmp again.png "goldframe-out/$(result '.tests[0].checks[0].actual')"
}

@test "a wait for a golden does not care when it comes, and fails at its limit" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("waits", function(m)
  plant(m, "costume", 1)
  local start = m.frame
  m:write_u8("maze", 1)
  m:run(tonumber(os.getenv("HEAD_START") or 0))
  m:wait_for_golden("next maze", 50)
  print(m.frame - start)
end)
LUA
    run -0 goldframe test --update
    stored_at=$(result '.tests[0].output')
    ((stored_at > 0 && stored_at < 20))
    HEAD_START=1 run -0 goldframe test
    [ "$(result '.tests[0].output')" = "$stored_at" ]
    FAULT=1 run -1 goldframe test
    says "it did not appear within 50 frames; at the last, 64 pixels"
}

@test "a sequence is one file, and names the first frame that differs" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("wrong", function(m)
  m:write_u8("drift", 1)
  m:golden_sequence("rise", function() m:run(4) plant(m, "blemish", 1) end)
end)
test("late", function(m) m:write_u8("drift", 1) m:run(faulty and 2 or 4) m:golden_sequence("rise", 12) end)
test("short", function(m) m:golden_sequence("still", faulty and 3 or 4, { view = "palette" }) end)
LUA
    run -0 goldframe test --update
    [ "$(identify -format %wx%h golden/maze/wrong/rise.png)" = "320x$((7 * 224))" ]
    run -0 goldframe test
    FAULT=1 run -1 goldframe test
    says "3 of its 7 frames, first number 5 (frame $(($(result '.tests[0].frames') - 2)) of the run): 64 pixels"
    says "the golden appears 2 frames later"
    says "the sequence has 3 frames, and the golden 4"
    run -0 goldframe accept
    FAULT=1 run -0 goldframe test
}

@test "a crash or an error on the way to a golden stops the test, and stores nothing" {
    write_test crash_test.lua crash_md.bin <<'LUA'
setup(function(m) m:run(20) end)
test("sequence", function(m) m:hold("down+b") m:golden_sequence("a", 5) print("went on") end)
test("wait", function(m) m:hold("down+b") m:wait_for_golden("a", 5) print("went on") end)
test("scene", function(m) m:golden_sequence("a", function() m:run(1) error("stop") end) print("went on") end)
test("view", function(m) m:wait_for_golden("a", 100000, { view = "plane_c" }) end)
test("caught", function(m) m:hold("down+b") assert_fails(function() m:run(5) end) m:golden("a") end)
LUA
    run goldframe test --update --golden golden
    says "0 passed, 5 failed"
    says 'no view "plane_c"'
    says 'golden "a" was not stored, because the game crashed'
    never_says "went on"
    [ ! -e golden ]
}
