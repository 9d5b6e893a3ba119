#!/usr/bin/env bats
# The voxel library's converter of objects' pictures.
load common

PATH=$BUILD/roms/gba/voxel:$PATH

# tile N: the rows of that tile of thing.c. The sizes start at tiles 0, 1, 5 and 21.
tile() { grep '^{{' thing.c | sed -n "$(($1 + 1))p" | grep -oP '0x\K\w+' | xargs; }
colours() { grep -m 1 '^{0x' thing.c | grep -oP '0x\K\w+' | head -n "$1" | xargs; }

@test "pixel art keeps its pixels and colours, at its own size and enlarged" {
    convert -size 8x8 xc:none -fill red -draw 'point 0,0 point 1,0' -fill blue -draw 'point 7,7' "PNG32:ma pièce.png"
    make_sprite thing "ma pièce.png" thing.c
    [ "$(colours 4)" = "0000 001f 7c00 0000" ]
    [ "$(tile 0)" = "00000011 00000000 00000000 00000000 00000000 00000000 00000000 20000000" ]
    [ "$(tile 4)" = "00000000 00000000 00000000 00000000 00000000 00000000 22000000 22000000" ]
    [ "$(tile 22 | tr ' ' '\n' | uniq)" = 11111111 ]
    [ "$(tile 84 | tr ' ' '\n' | uniq)" = 22222222 ]
}

@test "a picture that is not square stands in the middle of the bottom edge, and black is not clear" {
    convert -size 100x400 xc:black tall.png
    make_sprite thing tall.png thing.c
    [ "$(tile 0 | tr ' ' '\n' | uniq)" = 00011000 ]
    convert -size 16x4 xc:black wide.png
    make_sprite thing wide.png thing.c
    [ "$(tile 0)" = "00000000 00000000 00000000 00000000 00000000 00000000 11111111 11111111" ]
}

@test "a true-colour picture gets 15 colours" {
    convert -size 70x70 -seed 1 plasma: PNG24:many.png
    make_sprite thing many.png thing.c
    [ "$(grep '^{{' thing.c | grep -oP '0x\K\w+' | fold -w 1 | sort -u | tr -d '\n')" = 123456789abcdef ]
}

@test "bad input is refused by name, and writes nothing" {
    convert -size 8x8 xc:none PNG32:clear.png
    convert -size 1025x1 xc:gray huge.png
    run -1 make_sprite thing missing.png thing.c
    says "missing.png: No such file"
    run -1 make_sprite thing clear.png thing.c
    says "clear.png: nothing of it is opaque"
    run -1 make_sprite thing huge.png thing.c
    says "over the limit"
    run -2 make_sprite my-thing clear.png thing.c
    says "C_NAME"
    [ ! -e thing.c ]
}
