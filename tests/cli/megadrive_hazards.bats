load common

# plant NAME [MENDED]: a test that only plays, with one of the faults of roms/megadrive/hazards.
plant() {
    write_test a_test.lua hazards_md.bin <<LUA
test("plays", function(m)
  m:run(15)
  m:write_u8("is_mended", ${2:-0})
  m:write_u32("plant", m:address("$1"))
  m:run(5)
end)
LUA
}

@test "a Mega Drive fault fails a test that only plays, and names its line" {
    plant write_nowhere
    run -1 goldframe test a_test.lua
    says "lock_up, a write to 0x900000"
    says "in write_nowhere (bus.c:"
    plant send_across_128k
    run -1 goldframe test a_test.lua
    says "dma_wrap, a read of"
    says "(art) by DMA"
    plant race_for_address
    run -1 goldframe test a_test.lua
    says "by scroll_in_vblank (video.c:"
    says "in race_for_address (video.c:"
}

@test "unwritten work RAM fails a test only if it reaches the picture" {
    for name in show_unwritten send_unwritten show_stale_local; do
        plant $name
        run -1 goldframe test a_test.lua
        says "uninitialised_read"
        plant $name 1
        goldframe test a_test.lua
    done
    plant ignore_unwritten
    goldframe test a_test.lua
}

@test "unwritten VRAM fails a test that checks the picture" {
    checks() { write_test a_test.lua "$1" <<<'test("shows", function(m) m:run(15) m:golden("screen") end)'; }
    checks uncleared_md.bin
    run -1 goldframe test a_test.lua --update
    says "uninitialised_read"
    checks cleared_md.bin
    goldframe test a_test.lua --update
}

@test "unwritten VRAM that a test allows is still listed, at the same pixel, and only where a picture shows it" {
    listed() {
        write_test a_test.lua "$1" <<<"test('shows', function(m) m:allow_hazard($2) m:run(15) m:golden('screen') end)"
        goldframe test a_test.lua --update >&2
        grep -o 'never wrote, first at ([0-9, ]*)' goldframe-out/results.json || true
    }
    local confirmed
    confirmed=$(listed uncleared_md.bin '"uninitialised_read"')
    [ -n "$confirmed" ]
    [ "$(listed uncleared_md.bin '"uninitialised_read", "video memory"')" = "$confirmed" ]
    [ -z "$(listed cleared_md.bin '"uninitialised_read", "video memory"')" ]
}

@test "explore finds and shrinks a planted hazard on the Mega Drive" {
    run -1 goldframe explore "$ROMS/hazards_md.bin" --frames 60 --runs 24 --buttons up+down+a+b -o found
    says "null_access"
    says "write_null"
    [ "$(sed -n 's/@.*//p' found | xargs)" = "up+a" ]
}
