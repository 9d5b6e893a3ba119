# shellcheck disable=SC2154 # bats sets $output
load common

@test "explore finds a hazard on the GBA, and a short replay brings it back" {
    run -1 goldframe explore "$ROMS/hazards_gba.gba" --frames 40 --runs 24 --buttons up+down+a+b -o found.replay
    says "null_access, a write to 0x00000002 in write_null (bus.c:"
    [ "$(grep -vc '^#' found.replay)" -le 2 ]
    run -0 goldframe shot "$ROMS/hazards_gba.gba" --frames 60 -o shot.png --replay found.replay
    says "null_access"
    run -0 goldframe explore "$ROMS/hazards_gba_mended.gba" --frames 40 --runs 24 --buttons up+down+a+b
}

@test "a fault in DMA or the BIOS has the backtrace of the instruction that started it" {
    write_test a_test.lua hazards_gba.gba <<'LUA'
for _, routine in ipairs { "overrun_by_dma", "bios_fill_into_rom", "take_remainder", "log_fatal_line" } do
  test(routine, function(m)
    m:run(3)
    m:write_u32("chosen", m:address(routine))
    m:run(6)
  end)
end
LUA
    run -1 goldframe test a_test.lua
    says "by DMA, past the end of row"
    says "a division by zero"
    says 'a Fatal line in the log: "oops"'
    for routine in overrun_by_dma bios_fill_into_rom take_remainder log_fatal_line; do
        grep -E "backtrace: $routine \([a-z]+\.c:[0-9]+\) < run_chosen" <<<"$output"
    done
}

@test "init gives a program that has come to its end a green test with no budget" {
    # A header, and then: show mode 3, make one pixel red, and loop for ever.
    {
        printf '\x2E\0\0\xEA'
        head -c 188 /dev/zero
        printf '\x01\x03\xA0\xE3\x01\x1B\xA0\xE3\x03\x10\x81\xE3\0\x10\x80\xE5'
        printf '\x06\x04\xA0\xE3\x1F\x10\xA0\xE3\0\x10\x80\xE5\xFE\xFF\xFF\xEA'
        head -c 800 /dev/zero
    } >hello.gba
    run -0 goldframe init hello.gba
    says "the test has no budget"
    run -0 goldframe test
}
