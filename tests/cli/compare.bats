load common

@test "compare finds a planted pixel, its frame, and the function that grew" {
    run -1 goldframe compare "$ROMS/doors_md.bin" "$ROMS/doors_changed_md.bin" --frames 80 --out pictures --json all.json
    says "frame 71: screen differs in 1 pixel, within 1x1 at (8, 0)"
    says "frame 71: plane_b differs in 1 pixel"
    never_says "plane_a"
    [ "$(compare -metric AE pictures/screen.old.png pictures/screen.new.png null: 2>&1)" = 1 ]
    # Ten more turns of a loop that costs 22 cycles: nop, subq.l and a taken branch.
    jq -e '.cycles | map(.functions.think.max) | .[1] - .[0] == 220' all.json
    says "think"
}

@test "a change in cycles alone is shown, and is no difference" {
    run -0 goldframe compare "$ROMS/doors_md.bin" "$ROMS/doors_changed_md.bin" --frames 70 --from 60 --view screen
    says "No view differs in frames 60-70"
    says "think"
}

@test "a build is the same as itself on each console" {
    for rom in crash_md.bin crash_gba.gba crash_msx.rom; do
        run -0 goldframe compare "$ROMS/$rom" "$ROMS/$rom" --from 240 --frames 250 --input right@242-246
        says "No function's cycles changed"
    done
    [ ! -e goldframe-out ]
}

@test "compare stops at a crash, and refuses two consoles" {
    run -1 goldframe compare "$ROMS/doors_md.bin" "$ROMS/crash_md.bin" --frames 30 --input down+b@20 --view screen
    says "new: the game crashed in frame 20"
    run -2 goldframe compare "$ROMS/crash_md.bin" "$ROMS/crash_gba.gba" --frames 5
    says "compare two builds of one game"
    run -2 goldframe compare "$ROMS/crash_md.bin" gone.bin --frames 5
    says "gone.bin: no such file"
}

@test "a view that neither side ever has is not called alike" {
    run -2 goldframe compare "$ROMS/voxel.gba" "$ROMS/voxel.gba" --from 20 --frames 22 --view bg0
    says 'the view "bg0" could not be compared in any frame: video mode 4 has no bg0'
}

@test "--ticks checks a lag fix: the same pictures, in fewer frames and cycles" {
    for rom in md.bin gba.gba; do
        slow=$ROMS/ticks_slow_$rom fast=$ROMS/ticks_$rom
        run -1 goldframe compare "$slow" "$fast" --frames 60 --input up@30-35
        run -0 goldframe compare "$slow" "$fast" --ticks 30 --from 3 --input up@10-12,up@t20 --json all.json
        says "No view differs in ticks 3-30."
        says "Before: 28 ticks in 56 frames"
        says "Now: 28 ticks in 28 frames"
        jq -e '.ticks == 30 and (.cycles | map(.functions.update.calls) == [28, 28])' all.json
        jq -e '[.cycles[].ticks] | transpose | all(.[0].busy > 4 * .[1].busy)' all.json
    done
}

@test "--ticks gives the tick at which a view differs, and takes a replay in frames as the old build's" {
    run -1 goldframe compare "$ROMS/doors_md.bin" "$ROMS/doors_changed_md.bin" --ticks 80 --view screen --json all.json
    says "(frames 71 and 71): screen differs in 1 pixel"
    jq -e '.differences[0] | .tick == 31 and .frame == 71 and .new_frame == 71' all.json
    echo down+b@20 >crash.replay
    run -1 goldframe compare "$ROMS/crash_md.bin" "$ROMS/crash_md.bin" --ticks 30 --replay crash.replay
    says "new: the game crashed in frame 20"
}

@test "--ticks keeps the frames of a replay that lead to its first tick, and loses no press in silence" {
    rom=$ROMS/scenes_md.bin
    printf 'start@30-31\ndown@50-51\n' >menu.replay
    run -0 goldframe compare "$rom" "$rom" --ticks 25 --replay menu.replay --input "after draw_menu" --json all.json
    jq -e '.cycles | map(.functions.draw_menu.calls) == [1, 1]' all.json
    printf 'a@10\na@30\n' >twice.replay
    run -2 goldframe compare "$rom" "$rom" --ticks 10 --replay twice.replay --tick explode
    says "twice.replay: no tick shows the press of a in frame 30"
    printf 'start@10\nstart@30\nstart@50\n' >joined.replay
    run -2 goldframe compare "$rom" "$rom" --ticks 2 --replay joined.replay --tick draw_menu
    says "joined.replay: no tick shows the press of start in frame 30"
}

@test "--ticks drops the frames of a replay that the old build never read" {
    printf 'up@1-22\nup@33\n' >idle.replay
    run -0 goldframe compare "$ROMS/ticks_slow_md.bin" "$ROMS/ticks_md.bin" --ticks 20 --replay idle.replay
}

@test "compare takes frames or ticks, and compares no sound in ticks" {
    rom=$ROMS/ticks_md.bin
    run -2 goldframe compare "$rom" "$rom"
    says "--frames N, or --ticks N"
    run -2 goldframe compare "$rom" "$rom" --frames 5 --ticks 5
    run -2 goldframe compare "$rom" "$rom" --ticks 5 --view sound
    says "--ticks cannot compare it"
}
