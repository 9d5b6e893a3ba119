#!/usr/bin/env bats
# The Mega Drive's map converter. That its maps draw the picture is held by the scroller's ROM tests.
load common

ART=$SOURCE/roms/megadrive/art

# noise FILE SIZE: black and white pixels at random, so that no two tiles are alike.
noise() {
    convert -size "$2" xc:gray -seed 1 +noise Random -channel R -separate +channel -threshold 50% "PNG24:$1"
}

# stripes FILE FIRST COUNT: an 8x8 tile of COUNT console colours, numbered from FIRST.
stripes() {
    local i colour
    for ((i = 0; i < 64; i++)); do
        colour=$(($2 + i % $3))
        echo "$((colour % 8)) $((colour / 8 % 8)) $((colour / 64))"
    done | { echo "P3 8 8 7" && cat; } | convert ppm:- "PNG24:$1"
}

bytes() {
    printf '%b' "$(printf '\\x%02x' "$@")"
}

# chunk TYPE BYTE...: a chunk of a PNG, with a checksum of 0.
chunk() {
    bytes 0 0 $((($# - 1) >> 8)) $((($# - 1) & 255))
    printf %s "$1"
    bytes "${@:2}" 0 0 0 0
}

# indexed FILE LEFT,RIGHT...: a row of tiles, each with one index in its left half and one in its right.
# Entry N of the palette has N % 8 of red and N / 8 % 8 of green. ALPHAS lists the first entries' alphas.
indexed() {
    local file=$1 tile i palette=() line=(0) lines=() length
    shift
    for ((i = 0; i < 192; i++)); do palette+=($((i % 8 * 32)) $((i / 8 % 8 * 32)) 0); done
    for tile; do line+=("${tile%,*}"{,,,} "${tile#*,}"{,,,}); done
    for i in {1..8}; do lines+=("${line[@]}"); done
    length=${#lines[@]}
    {
        bytes 137 80 78 71 13 10 26 10
        chunk IHDR 0 0 0 $(($# * 8)) 0 0 0 8 8 3 0 0 0
        chunk PLTE "${palette[@]}"
        # shellcheck disable=SC2086 # a list
        [ -z "${ALPHAS-}" ] || chunk tRNS $ALPHAS
        chunk IDAT 120 1 1 $((length & 255)) $((length >> 8)) $((~length & 255)) $((~length >> 8 & 255)) "${lines[@]}" 0 0 0 0
        chunk IEND
    } >"$file"
}

@test "an indexed picture keeps its lines, indexes and priority" {
    indexed world.png 25,19 41,0 $((128 + 25)),$((128 + 19)) $((64 + 19)),25 128,128
    run -0 png_to_map --flat world.png world world.c
    says "tiles 3, palette lines 2,"
    grep -q '^ *0x9999,0x3333,0x9999,' world.c
    grep -q '^ *0x9999,0x0,0x9999,' world.c
    grep -q '^ *0x2000,0x4001,0xA000,0x2800,0x8002,$' world.c
    # Lines 1 and 2, whole, and no others.
    grep -q '^ *0x40,0x42,0x44,0x46,0x48,0x4A,0x4C,0x4E,0x60,0x62,' world.c
    grep -q '^ *0x80,0x82,' world.c
    grep -q 'png_colours, 3, 2, 0, 1}' world.c
}

@test "an indexed picture's lines move by --first-palette, and are held to --palettes" {
    indexed world.png 17,18 33,34
    png_to_map --flat --first-palette 1 world.png world world.c
    grep -q '^ *0x4000,0x6000,$' world.c
    run -1 png_to_map --first-palette 2 world.png world world.c
    says "x 8, y 0 is drawn in palette line 2, which --first-palette 2 moves past the last"
    run -1 png_to_map --palettes 1 world.png world world.c
    says "x 8, y 0 is drawn in palette line 2, and others in line 1"
}

@test "an index is clear if its alpha is low, or its colour is --transparent" {
    ALPHAS="255 255 127" indexed world.png 1,2 3,4
    png_to_map --flat --transparent 600000 world.png world world.c
    grep -q '^ *0x1111,0x0,0x1111,' world.c
    grep -q '^ *0x0,0x4444,0x0,' world.c
}

@test "a tile that mixes lines or priorities is refused, unless the colours are sorted" {
    indexed world.png 1,2 3,20
    run -1 png_to_map world.png world world.c
    says "the tile at x 8, y 0 mixes palette lines: it has index 3, and index 20 at x 12, y 0"
    run -0 png_to_map --sort-colours world.png world world.c
    says "palette lines 1,"
    indexed world.png 1,130
    run -1 png_to_map world.png world world.c
    says "mixes priorities"
}

@test "a 16384x2048 world takes less than 256 KB of map" {
    run -0 png_to_map --sort-colours "$ART/islands.png" islands islands.c
    says "islands: 16384x2048"
    ((${output##* } <= 256 * 1024))
}

@test "repeated and flipped tiles are shared" {
    noise tile.png 8x8
    convert tile.png \( +clone -flop \) +append \( +clone -flip \) -append \( +clone \) +append PNG24:world.png
    run -0 png_to_map --flat world.png world world.c
    says "tiles 1,"
    grep -q '0x0,0x800,0x0,0x800,0x1000,0x1800,0x1000,0x1800,' world.c
}

@test "cells count from the first tile and palette line" {
    noise world.png 16x8
    run -0 png_to_map --flat --first-tile 256 --first-palette 2 world.png world world.c
    grep -q '0x4100,0x4101,' world.c
    run -1 png_to_map --first-tile 2000 --tiles 100 world.png world world.c
    says "only 48 are left"
}

@test "too many tiles are refused at the first that does not fit" {
    noise world.png 64x32
    run -1 png_to_map --tiles 10 world.png world world.c
    says "world.png: too many tiles: the one at x 16, y 8"
    [ ! -e world.c ]
}

@test "a tile of 16 colours is refused by its place, unless one is transparent" {
    stripes plain.png 0 1
    stripes busy.png 0 16
    convert plain.png plain.png busy.png +append PNG24:world.png
    run -1 png_to_map world.png world world.c
    says "the tile at x 16, y 0 has 16 colours"
    run -0 png_to_map --transparent 000000 world.png world world.c
}

@test "colours spread over palette lines, up to the limit" {
    for line in 0 1 2; do stripes $line.png $((line * 15)) 15; done
    convert 0.png 1.png 2.png -append PNG24:world.png
    run -0 png_to_map world.png world world.c
    says "palette lines 3,"
    run -1 png_to_map --palettes 2 world.png world world.c
    says "too many colours: those of the tile at x 0, y 16 do not fit in 2 palette lines"
}

@test "with sorted colours, a picture gives the same map however it was saved" {
    mkdir "níveau un"
    convert "$ART/ridge.png" -interlace PNG "PNG64:níveau un/ridge.PNG"
    png_to_map --sort-colours "$ART/ridge.png" ridge indexed.c
    png_to_map "níveau un/ridge.PNG" ridge deep.c
    cmp indexed.c deep.c
}

@test "bad input gets one message" {
    run -1 png_to_map missing.png world world.c
    says "missing.png: No such file"
    run -1 png_to_map "$SOURCE/CMakeLists.txt" world world.c
    says "save it as a PNG"
    head -c 3000 "$ART/ridge.png" >cut.png
    run -1 png_to_map cut.png world world.c
    says "cut.png: the picture is damaged"
    run -1 png_to_map "$ART/ridge.png" level-1 world.c
    says "must be a C identifier"
    run -1 png_to_map --tiles many "$ART/ridge.png" world world.c
    says '--tiles: "many" is not a number from 1 to 2048'
    run -2 png_to_map "$ART/ridge.png"
    says "usage:"
}

@test "a streamed world takes the quickest method that its room allows" {
    noise world.png 672x224
    run -0 png_to_map --stream --tiles 1189 world.png world world.c
    says "tiles 2352 planned in 1189 slots, up to 1148 on a screen"
    run -0 png_to_map --stream --tiles 1148 world.png world world.c
    says "tiles 2352 cached in 1148 slots"
    noise world.png 64x32
    run -0 png_to_map --stream world.png world world.c
    says "tiles 32 resident in 32 slots"
}

@test "a streamed world is refused at the screen that does not fit" {
    noise busy.png 80x80
    convert -size 1024x512 xc:black busy.png -geometry +640+320 -composite PNG24:world.png
    run -1 png_to_map --stream --tiles 100 world.png world world.c
    says "too many tiles on one screen: that at x 392, y 168 has 101, and there is room for 100"
    [ ! -e world.c ]
    run -0 png_to_map --stream --tiles 101 world.png world world.c
}

@test "bands are refused if they could bring too many tiles together" {
    noise busy.png 80x160
    convert -size 1024x224 xc:black \( busy.png -crop 80x80+0+0 +repage \) -composite \
        \( busy.png -crop 80x80+0+80 +repage \) -geometry +800+112 -composite PNG24:world.png
    run -0 png_to_map --stream --tiles 150 world.png world world.c
    run -1 png_to_map --stream --tiles 150 --bands 112 world.png world world.c
    says "its bands can bring 202 together at y 0, and there is room for 150; band 1 has most, with 101 at x 0"
}

@test "a streamed world may have 65,535 tiles" {
    noise world.png 2048x2048
    run -1 png_to_map --stream world.png world world.c
    says "the one at x 2040, y 2040 is the first past the limit of 65535"
    convert world.png -crop 2040x2048+0+0 +repage \( world.png -crop 8x2040+2040+0 +repage \
        \( world.png -crop 8x8+0+0 +repage \) -append \) +append PNG24:most.png
    run -0 png_to_map --stream most.png world world.c
    says "tiles 65535 planned"
}

@test "bad options for a streamed world get one message" {
    noise world.png 72x64
    refuses() {
        run -1 png_to_map "${@:2}" world.png world world.c
        says "$1"
    }
    refuses "add --stream" --bands 8
    refuses "add --stream" --wrap x
    refuses "both streamed and --flat" --stream --flat
    refuses '"z" is not x, y or xy' --stream --wrap z
    refuses "72x64 cannot wrap" --stream --wrap x
    refuses "can wrap only in x" --stream --wrap y --bands 8
    refuses '"8,,8" is not a list' --stream --bands 8,,8
    refuses "a multiple of 8 pixels, and not 12" --stream --bands 12
    refuses "up to 160, and not 168" --stream --bands 8+168
    refuses "band 3 ends at y 96, and the picture at 64" --stream --bands 32x3
}
