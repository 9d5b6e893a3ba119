load common

@test "shot saves the screen, or a view, at the console's size" {
    goldframe shot "$ROMS/scroll.bin" --frames 60 -o new/screen.png
    goldframe shot "$ROMS/scroll.bin" --frames 60 -o plane.png --view PLANE_A
    [ "$(identify -format '%wx%h ' new/screen.png plane.png)" = "320x224 512x256 " ]
}

@test "--input and --replay count from power-on, and agree" {
    printf 'right@61-70\ndown@65-80\n' >walk.replay
    goldframe shot "$ROMS/scroll.bin" --frames 90 -o still.png
    goldframe shot "$ROMS/scroll.bin" --frames 90 -o input.png --input right@61-70,down@65-80
    goldframe shot "$ROMS/scroll.bin" --frames 90 -o replay.png --replay walk.replay
    cmp input.png replay.png
    run -1 cmp input.png still.png
}

@test "a mistake on the command line gets its cure" {
    run -2 goldframe shoot
    says 'did you mean "shot"?'
    run -2 goldframe shot "$ROMS/scroll.bin" --frame-s 1
    says "did you mean --frames?"
    run -2 goldframe shot "$ROMS/scroll.bin" -o a.png
    says "--frames N is missing"
    run -2 goldframe shot "$ROMS/scroll.bin" -o a.png --frames ten
    says 'a whole number from 1'
    run -2 goldframe shot "$ROMS/scroll.bin" -o a.png --frames 1 --input jump@1
    says '--input: no button "jump"'
    run -2 goldframe shot "$ROMS/scroll.bin" -o a.png --frames 1 --view plan_a
    says 'did you mean "plane_a"?'
    run -2 goldframe shot "$ROMS/voxel.gba" -o a.png --frames 1 --region pal
    says 'has no region "pal"'
    run -0 goldframe shot --help
    says "--view NAME"
}

@test "a link to the standard output is written through, even when that is a file" {
    ln -s /proc/self/fd/1 stdout
    goldframe shot "$ROMS/scroll.bin" --frames 20 -o plain.png
    goldframe shot "$ROMS/scroll.bin" --frames 20 -o stdout >redirected.png
    [ -L stdout ]
    cmp plain.png redirected.png
}

@test "a name in an error stays text, for a terminal and for a CI log" {
    run -2 goldframe shot $'a\e[2J\n::error::b.bin' --frames 1 -o a.png
    says 'a\x1B[2J'
    never_says '::error::'
}
