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

@test "a 16384x2048 world takes less than 256 KB of map" {
    run -0 png_to_map "$ART/islands.png" islands islands.c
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

@test "a picture gives the same map however it was saved" {
    mkdir "níveau un"
    convert "$ART/ridge.png" -interlace PNG "PNG64:níveau un/ridge.PNG"
    png_to_map "$ART/ridge.png" ridge indexed.c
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
