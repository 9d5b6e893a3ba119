#!/usr/bin/env bats
# Marks on a plane's view, from the command.
load common

@test "shot --marks outlines the screen and tints the column that was written" {
    goldframe shot "$ROMS/scroll_per_tile.bin" --input right@61-68 --frames 68 --view plane_b --marks -o plane.png
    compare -metric AE plane.png \
        "$SOURCE/golden/scroll_check/a marked view outlines the screen and tints the cells that changed/plane.png" null:
}

@test "shot --marks refuses a view that is no plane" {
    run -2 goldframe shot "$ROMS/scroll_per_tile.bin" --frames 10 --marks -o plane.png
    says "plane_a"
    [ ! -e plane.png ]
}
