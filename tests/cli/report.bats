#!/usr/bin/env bats
load common
load maze
load browser

fail_on_a_blemish() {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("holds", function(m) m:golden("screen") end)
test("has a blemish", function(m) plant(m, "blemish", 1) m:golden("screen") end)
LUA
    run -0 goldframe test --update
    FAULT=1 run -1 goldframe test
}

# remake JQ: edits the results, and writes every form of them to remade/.
remake() {
    jq "$1" goldframe-out/results.json >edited.json
    mv edited.json goldframe-out/results.json
    run -1 goldframe merge goldframe-out --out remade
}

@test "the report stands alone, puts failures first, and works by keyboard and pointer" {
    fail_on_a_blemish
    mv goldframe-out/report.html .
    rm -r goldframe-out golden
    in_browsers report.html <<'JS'
await until(() => all(".stage").length > 0);
shows(".row", "has a blemish");
shows(".diagnosis", "64 pixels");
equal(all(".stage img").map((image) => image.alt + image.naturalWidth).join(), "expected320,actual320,difference320");
const gallery = all(".gallery img");
await until(() => gallery.every((image) => image.complete));
fits();
check(gallery.every((image) => image.naturalWidth > 0), "a view or the animation is broken");
check(gallery[0].src.startsWith("data:image/gif") && gallery.some((image) => image.alt === "plane_a"), "no context");
shows("main", "goldframe test maze_test.lua");
one("a[download='input.replay']");

point(one(".stage"), "pointermove", 47.5 / 320, 63.5 / 224);
shows(".close-up", "expected #000049actual #FFFFFFx 47, y 63: differs");
await press("p");
await press("ArrowRight");
shows(".close-up", "x 48, y 63: the same");
const width = one(".stage").offsetWidth;
await press("+");
check(one(".stage").offsetWidth > width, "it did not zoom");
equal(getComputedStyle(one(".stage img")).imageRendering, "pixelated");

await press("2");
await tabTo("[type=range]");
await press("ArrowLeft", "ArrowLeft");
check(getComputedStyle(all(".slider .layer")[1]).clipPath.includes("48%"), "the slider does not clip");
fits();
await press("3");
equal(all(".blink .layer")[1].getAnimations().length, 1);

const light = getComputedStyle(document.body).backgroundColor;
await press("t");
check(getComputedStyle(document.body).backgroundColor !== light, "the theme did not change");
await press("j");
shows("h2", "holds");
one(".gallery img[alt=screen]");
JS
}

@test "the report holds 1,000 tests, budgets and cycle changes, and GitHub gets them too" {
    fail_on_a_blemish
    # shellcheck disable=SC2016 # the variables are jq's
    GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md remake '.tests[1].checks += [
        { kind: "budget", name: "draw", frame: 1, status: "passed", used: 300, limit: 1200, unit: "cycles" },
        { kind: "budget", name: ("move" * 20), frame: 1, status: "failed", used: 1412, limit: 1200, unit: "cycles" },
        { kind: "golden", name: ("title" * 20), frame: 100000, status: "passed" },
        { kind: "cycles", name: "timing", frame: 1, status: "failed",
          changes: [{ name: "move max", before: 1000, after: 1412 }, { name: ("draw" * 20), before: 1000000, after: 2000000 }] }]
        | .tests |= [range(1000) as $i | .[$i % 2] | .name += " \($i)"]'
    says '::error file=maze_test.lua,line=6,title=has a blemish 1::maze_test.lua:6: golden "screen" differs'
    grep -F '| move max | 1,000 | 1,412 | +41.2% |' summary.md
    (($(stat -c %s summary.md) < 100000))
    in_browsers remade/report.html <<'JS'
equal(all(".row").length, 1000);
equal(all(".row").findIndex((row) => row.textContent.includes("holds")), 500);
shows(".budgets", "300 of 1,200 cycles900 spare (75%)");
shows(".budgets", "212 over");
equal(one(".meter i").style.width, "25%");
shows(".changes", "+41.2%");
fits();
await type("/999");
equal(all(".row:not([hidden])").length, 1);
shows("h2", "has a blemish 999");
await until(() => all(".stage").length > 0);
JS
}

@test "hostile names and logs stay text everywhere, and their goldens stay in the golden folder" {
    mkdir game
    cd game
    maze_test maze_test.lua faults_md.bin <<'LUA'
local hostile = "../../</script><script>alert(1)</script>\"'&]]>\27[2J\1\255%0A,\n::warning::x ##[error]y|"
test(hostile, function(m) print(hostile) m:golden(hostile) m:golden("..") end)
test("..", function(m) m:golden("/tmp/a") end)
LUA
    run -1 goldframe test
    GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=../summary.md remake '.tests[0].log = [.tests[0].name, "<!--<script>"]'
    never_says $'\033'
    never_says '##['
    [ "$(grep -c '^ *::' <<<"$output")" = 2 ]
    says 'title=../../</script><script>alert(1)</script>"'"'"'&]]>\x1B[2J\x01�%250A%2C%0A\x3A%3Awarning'
    run -1 grep '<script' ../summary.md
    [[ $(xmllint --xpath 'string(//testcase/@name)' remade/junit.xml) == '../../</script><script>alert(1)'* ]]
    in_chromium remade/report.html <<'JS'
equal(all("script").length, 3);
shows("h2", "\x3c/script>\x3cscript>alert(1)\x3c/script>\"'&]]>\u241b[2J");
shows(".log", "\x3c!--\x3cscript>");
JS
    run -0 goldframe accept
    never_says $'\033'
    run -0 goldframe test
    [ "$(find golden -mindepth 3 -maxdepth 3 -name '*.png' | wc -l)" = 3 ]
    [ "$(find .. -name '*.png' -not -path '*/failures/*' -not -path '*/browser/*' | wc -l)" = 3 ]
}

@test "merge loses nothing of a test's result" {
    fail_on_a_blemish
    write_test other_test.lua scroll.bin <<'LUA'
test("prints", function(m) print("said") m:run(60) m:profile(3):budget("frame", 1) end)
test("skips", function() skip("later") end)
rom "missing.bin"
test("cannot start", print) test("nor this", print)
LUA
    FAULT=1 run -2 goldframe test
    run -2 goldframe merge goldframe-out --out merged
    [ "$(result '.tests | sort_by(.name)' merged)" = "$(result '.tests | sort_by(.name)')" ]
}

@test "ticked goldens give one command that takes exactly those" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("level: boss", function(m) m:golden("screen") end)
test("level", function(m) m:golden("screen") m:golden("it's $HOME") end)
test("many", function(m) for i = 1, 22 do m:golden(tostring(i), m:view("palette")) end end)
LUA
    run -1 goldframe test
    in_browsers goldframe-out/report.html <<'JS'
shows("footer", "0 of 25 ticked");
await press("j");
equal(all("main code")[2].textContent, "goldframe accept --out goldframe-out maze/level/screen.png 'maze/level/it'\\''s $HOME.png'");
await press("x");
all("main .tick")[0].click();
check(all(".row .tick")[1].indeterminate, "the row does not show that some are ticked");
await press("j");
all("main .tick")[21].click();
await press("k");
equal(all("main .tick").map((box) => box.checked).join(), "false,true");
shows("footer", "2 of 25 ticked");
equal(one("footer code").textContent, "goldframe accept --out goldframe-out 'maze/level/it'\\''s $HOME.png' maze/many/22.png");
one("footer .tick").click();
shows("footer", "25 of 25 ticked");
JS
    # shellcheck disable=SC2016 # the golden has a dollar in its name
    run -0 goldframe accept --out goldframe-out 'maze/level/it'\''s $HOME.png' maze/many/22.png
    [ "$(snapshot | wc -l)" = 2 ]
}

@test "the search puts an exact name first, and hazards and checks not made are shown" {
    maze_test maze_test.lua faults_md.bin <<'LUA'
test("the last level", function(m) error("no") end)
test("level 2", print)
test("level", print)
LUA
    run -1 goldframe test
    hazard='{"kind":"null_access","status":"allowed","frame":63,"instruction":512,"text":"a write to <b>0x2"}'
    sed -E 's/"(hazards|unchecked)":/"real_\1":/g' goldframe-out/report.html |
        sed 's/"name":"level",/&"unchecked":["rom_write: no hook"],"hazards":['"$hazard"'],/' >page.html
    in_chromium page.html <<'JS'
const names = () => all(".row:not([hidden]) > b + span").map((name) => name.textContent).join();
await type("/Level");
equal(names(), "level,level 2,the last level");
equal(one("h2").textContent, "level");
shows(".row", "1 hazard");
shows(".hazard", "alloweda write to <b>0x2 in frame 63");
shows("#unchecked", "rom_write: no hook");
fits();
await press(...Array(5).fill("Backspace"));
equal(names(), "the last level,level 2,level");
JS
}

@test "a golden with a gamma shows the colours that were compared" {
    fail_on_a_blemish
    # A gamma of 1, after the 33 bytes of the signature and the header.
    {
        head -c 33 golden/maze/has*/screen.png
        printf '\0\0\0\4gAMA\0\1\x86\xA0\x31\xE8\x96\x5F'
        tail -c +34 golden/maze/has*/screen.png
    } >gamma.png
    [ "$(identify -format '%[gamma]' gamma.png)" = 1 ]
    mv gamma.png "golden/maze/has a blemish/screen.png"
    FAULT=1 run -1 goldframe test
    in_browsers goldframe-out/report.html <<'JS'
await until(() => all(".stage").length > 0);
point(one(".stage"), "pointermove", 47.5 / 320, 63.5 / 224);
shows(".close-up", "expected #000049");
JS
}
