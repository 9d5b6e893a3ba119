load common

@test "profile prints the frames' load and a table of functions" {
    run -0 goldframe profile "$ROMS/marked_md.bin" --from 21 --frames 30
    says "frames 21 to 30"
    says "lag        0 frames"
    [[ $output =~ \ 10\ +[0-9,]+\ +[0-9,]+\ +[0-9,]+\ +update ]]
    says "physics"
}

@test "the JSON's own cycles add up to every cycle measured, on each console" {
    for rom in marked_md.bin marked_gba.gba marked_msx.rom; do
        run -0 goldframe profile "$ROMS/$rom" --from 301 --frames 305 --json "out/a b.json"
        jq -e '([.frames[].cycles] | add) as $all | [.frames[].frame] == [301, 302, 303, 304, 305]
            and ([.functions[].self] | add) == $all and ([.tree[].self] | add) == $all
            and ($all - 5 * .frame_cycles | fabs) < 40
            and (.functions[] | select(.name == "update") | .calls == 5 and (.file | endswith("main.c")))' "out/a b.json"
    done
}

@test "the trace's slices nest, and agree with the JSON" {
    goldframe profile "$ROMS/marked_md.bin" --from 21 --frames 25 --trace trace.json --json figures.json
    jq -e --slurpfile figures figures.json '[.traceEvents[] | select(.ph == "X")] as $slices
        | ([$slices[] | select(.name == "spin") | .args.cycles] | add)
            == ($figures[0].functions[] | select(.name == "spin") | .total)
        and ([$slices[] | select(.name == "vertical blank")] | length) == 5
        and ([$slices[] | {tid, from: (.ts * 1000 | round), to: ((.ts + .dur) * 1000 | round)}] as $spans
            | all($spans[] as $a | $spans[] | $a.tid != .tid or $a.from >= .from or .from >= $a.to or .to <= $a.to; .))' trace.json
}

@test "a frame with more calls than a trace holds loses its shortest, and not its last" {
    goldframe profile "$ROMS/voxel.gba" --from 21 --frames 21 --trace trace.json --json figures.json
    jq -e --slurpfile figures figures.json '($figures[0].functions | map(.calls) | add) > 20000
        and ([.traceEvents[] | select(.name == "voxel_column")] | length)
            == ($figures[0].functions[] | select(.name == "voxel_column").calls)
        and any(.traceEvents[]; .name == "main")' trace.json
}

@test "--budget fails a slow frame and names what grew, and the outputs are still written" {
    run -0 goldframe profile "$ROMS/crash_md.bin" --from 21 --frames 40 --budget 50%
    run -1 goldframe profile "$ROMS/crash_md.bin" --from 21 --frames 40 --budget 50% --input up+a@30 --json slow.json
    says "slow_work"
    jq -e '.lag_frames > 0' slow.json
}

@test "bad options are refused before anything runs" {
    run -2 goldframe profile "$ROMS/marked_md.bin" --from 30 --frames 20
    says "--from 30 is after --frames 20"
    run -2 goldframe profile "$ROMS/marked_md.bin" --frames 20 --budget lots
    says "--budget takes"
    run -2 goldframe profile "$ROMS/marked_md.bin" --frames 20 --idle console_wiat
    says 'did you mean "console_wait"?'
}

@test "a VDP command that outlasts the profile is listed as far as it got, and loads the engine" {
    goldframe profile "$ROMS/crash_msx.rom" --frames 260 --lines 0 --function update --dma --json long.json
    local frame
    frame=$(jq '.commands | max_by(.cycles) | .frame' long.json)
    goldframe profile "$ROMS/crash_msx.rom" --frames "$frame" --lines 0 --function update --dma --json cut.json
    jq -e --slurpfile long long.json '.commands[-1] as $cut | ($long[0].commands | max_by(.cycles)) as $whole
        | $cut.unfinished and ($whole.unfinished | not) and $cut.start + $cut.cycles == .frames[-1].cycles
        and ($cut | del(.cycles, .unfinished)) == ($whole | del(.cycles, .unfinished))
        and .frames[-1].engine >= $cut.cycles and .frames[-1] == $long[0].frames[.frames | length - 1]' cut.json
}

@test "profile prints the fullest frame's DMA, or with --dma all of it, and the JSON has each" {
    run -0 goldframe profile "$ROMS/bus_md.bin" --from 21 --frames 24 --input a@23 --json out.json
    says "DMA        mean 919 bytes, most 1,744 in frame 23"
    [[ $output =~ 23\ +225\ +512\ +tiles\+64\ +VRAM\ 0x2000\ +start_dma\ \(bus.c:[0-9]+\)\ \<\ send_art ]]
    says "and 9 more in all frames; --dma lists them"
    jq -e '([.dma[].bytes] | add) == ([.frames[].dma_bytes] | add) and (.dma | length) == 14
        and (.dma[0] | .source_symbol == "tiles" and .source_offset == 64 and .scanline == 225)
        and (.dma[] | select(.kind == "fill") | .source == null) and .z80 == null' out.json
    run -0 goldframe profile "$ROMS/dma_gba.gba" --from 21 --frames 22 --dma
    [ "$(grep -c 'wave (hblank) .* registers 0x04000010' <<<"$output")" = 2 ]
}

@test "--z80 adds the Z80's load and functions, whose own cycles add up" {
    run -0 goldframe profile "$ROMS/bus_md.bin" --from 21 --frames 24 --json out.json \
        --z80-symbols "$BATS_TEST_DIRNAME/../../roms/megadrive/probes/bus_z80.sym"
    says "Z80 held   mean 412 (0.3%)"
    [[ $output =~ \ 4\ +1,312\ +1,312\ +1,312\ +mix ]]
    jq -e '([.z80.functions[].self] | add) == 4 * .z80.frame_cycles and ([.z80.tree[].self] | add) == 4 * 59736
        and all(.frames[]; .z80_busy > 1312 and .z80_held == 412)
        and (.z80_holds[0] | .total == 4 * 412 and (.caller | startswith("hold_bus (bus.c:")))' out.json
    run -2 goldframe profile "$ROMS/dma_gba.gba" --frames 2 --z80
    says "only the Mega Drive"
}
