#!/usr/bin/env bats
# The voxel library's converter. That its maps draw the terrain is held by the voxel ROM tests.
load common

PATH=$BUILD/roms/gba/voxel:$PATH

# values PART: that array of land.s, one value to a line.
values() {
    awk -v label="land_$1:" '$0 == label { on = 1; next } on && !/^\.hword/ { exit } on { print $2 }' land.s | tr , '\n'
}

@test "a small map is repeated, with its heights and colours exact" {
    convert -size 2x1 xc:black -fill 'gray(200)' -draw 'point 1,0' "my height.png"
    convert -size 2x1 xc:red -fill blue -draw 'point 1,0' PNG24:couleur-é.png
    make_terrain land "my height.png" couleur-é.png '#00FF00' land.s
    [ "$(values palette | head -n 3 | xargs)" = "992 31 31744" ]
    [ "$(values near | uniq | wc -l)" = $((1024 * 1024)) ]
    [ "$(values near | tail -n 2 | xargs)" = "1 $((200 * 256 + 2))" ]
}

@test "a true-colour map of any size is stretched, and no ground takes the sky's entry" {
    convert -size 300x200 gradient: height.png
    convert -size 300x200 -seed 1 plasma: PNG24:colour.png
    make_terrain land height.png colour.png 8cbdff land.s
    counts=$(values near | awk '{ used[$1 % 256] } END { print NR, length(used), (0 in used) }')
    [ "$counts" = "1048576 255 0" ]
}

@test "bad input is refused by name, and writes nothing" {
    convert -size 8x8 xc:gray small.png
    convert -size 16x8 xc:gray wide.png
    convert -size 9000x1 xc:gray huge.png
    echo text >text.png
    run -1 make_terrain land missing.png small.png 8cbdff land.s
    says "missing.png: No such file"
    run -1 make_terrain land small.png text.png 8cbdff land.s
    says "text.png: cannot be read"
    run -1 make_terrain land small.png wide.png 8cbdff land.s
    says "wide.png: it is 16x8 but small.png is 8x8"
    run -1 make_terrain land huge.png huge.png 8cbdff land.s
    says "over the limit"
    run -1 make_terrain land small.png small.png blue land.s
    says '"blue" is not a colour'
    [ ! -e land.s ]
}
