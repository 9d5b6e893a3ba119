load common

@test "profile lists inlined functions, and the hottest lines of the whole run" {
    run -0 goldframe profile "$ROMS/inlined_md.bin" --from 21 --frames 40 --json figures.json
    says "  stir"
    says "stir (main.c:"
    says "sink ^= 0x55;"
    jq -e '.functions[] | select(.name == "stir") | .inlined and .calls == 80 and (.file | endswith("/main.c"))' figures.json
    jq -e '([.lines[] | select(.function == "stir") | .cycles] | add) ==
        (.functions[] | select(.name == "stir") | .self)' figures.json
    run -0 goldframe profile "$ROMS/inlined_md.bin" --frames 10 --lines 0
    never_says "main.c:"
}

@test "the code between a handler and the place that it returns to has not run" {
    goldframe profile "$ROMS/marked_md.bin" --from 20 --frames 25 --json figures.json
    jq -e 'all(.functions[]; .name != "video_clear")' figures.json
    jq -e '.functions[] | select(.name == "wait_for_vblank") | .calls <= 6' figures.json
}

@test "a cycle golden holds inlined functions, and one that has none of them still passes" {
    write_test spin_test.lua inlined_md.bin <<'LUA'
test("spins", function(m)
  m:run(20)
  m:write_u16("turns", 50)
  m:write_u16("products", tonumber(os.getenv("PRODUCTS")))
  m:profile(3):golden("cycles")
end)
LUA
    PRODUCTS=1 goldframe test spin_test.lua --update
    PRODUCTS=2 run -1 goldframe test spin_test.lua
    says "scale grew from"
    grep -q "spin (inlined)" golden/*/*/cycles*.txt
    sed -i '/inlined\|scale\|stir\|wait_for_frame/d' golden/*/*/cycles*.txt
    PRODUCTS=1 goldframe test spin_test.lua
}

@test "a poll that grows because the game got faster fails no cycle golden, and work beside it does" {
    write_test poll_test.lua routines_msx.rom <<'LUA'
test("polls", function(m)
  m:run_until_call("draw")
  m:run(2)
  m:write_u8("lead_in", tonumber(os.getenv("LEAD_IN")))
  m:write_u8("extra", tonumber(os.getenv("EXTRA")))
  local p = m:profile(3)
  p:golden("cycles")
end)
LUA
    LEAD_IN=250 EXTRA=0 goldframe test poll_test.lua --update
    stored=$(awk '$2 == "wait_for_engine" { print $1 }' golden/*/*/cycles*.txt)
    LEAD_IN=0 EXTRA=0 goldframe test poll_test.lua --update
    (($(awk '$2 == "wait_for_engine" { print $1 }' golden/*/*/cycles*.txt) > stored + 3000))
    sed -i -E "s/[0-9]+  wait_for_engine/$stored  wait_for_engine/; s/[0-9]+  work/9999  work/" golden/*/*/cycles*.txt
    LEAD_IN=0 EXTRA=0 goldframe test poll_test.lua
    LEAD_IN=0 EXTRA=255 run -1 goldframe test poll_test.lua
    says "wait_for_engine grew"
}

@test "a cycle golden excuses a call 128 cycles for its wait, and a call that does not wait none" {
    write_test wait_test.lua inlined_md.bin <<'LUA'
test("waits", function(m)
  m:run(20)
  m:profile(3):golden("cycles", { tolerance = 0 })
end)
LUA
    goldframe test wait_test.lua --update
    golden=$(echo golden/*/*/cycles*.txt)
    cp "$golden" stored.txt
    lower() { awk -v name="$1" -v by="$2" '$2 == name { $1 -= by } 1' stored.txt >"$golden"; }
    lower console_wait 40
    goldframe test wait_test.lua
    lower update 40
    run -1 goldframe test wait_test.lua
    says "update grew from"
}

@test "explore blames lag in a compiler's helper on the line that calls it" {
    write_test slow_test.lua inlined_md.bin <<'LUA'
setup(function(m)
  m:run(20)
  m:write_u16("products", 300)
end)
LUA
    line=$(grep -n "the helper's line" "$SOURCE/roms/inlined/main.c" | cut -d : -f 1)
    run -1 goldframe explore "$ROMS/inlined_md.bin" --test slow_test.lua --runs 1 --frames 40
    says "mostly in scale (main.c:$line)"
}

@test "a .cdb alone gives the functions and lines that it gives beside a .noi" {
    cp "$ROMS"/inlined_msx.{rom,cdb} .
    goldframe profile inlined_msx.rom --from 250 --frames 255 --json cdb.json
    goldframe profile "$ROMS/inlined_msx.rom" --from 250 --frames 255 --json noi.json
    jq -e '(.symbols | endswith(".cdb")) and any(.lines[]; .function == "stir")' cdb.json
    of_game='[(.functions[] | select(.name == "stir" or .name == "update") | [.calls, .total]),
        (.lines[] | select(.function == "update") | [.line, .cycles])]'
    diff <(jq "$of_game" cdb.json) <(jq "$of_game" noi.json)
}

@test "a crash gives the registers with which the CPU came to it" {
    for case in "crash_md.bin left+c" "crash_gba.gba down+b"; do
        read -r rom buttons <<<"$case"
        run -1 goldframe shot "$ROMS/$rom" --frames 60 --input "$buttons@30" -o shot.png
        [[ $output =~ before\ the\ instruction\ at\ 0x([0-9A-F]+): ]]
        says "pc=$(printf %08X "0x${BASH_REMATCH[1]}")"
    done
}
