#!/usr/bin/env bats
# The MSX2's art converter. That its output draws the pictures is held by the layer library's ROM tests.
load common

# picture FILE SIZE FIRST COUNT: clear, but for a row of COUNT console colours, numbered from FIRST.
picture() {
    local i colour draw=""
    for ((i = 0; i < $4; i++)); do
        colour=$(($3 + i))
        draw+="fill rgb($(((colour >> 6) * 255 / 7)),$((colour / 8 % 8 * 255 / 7)),$((colour % 8 * 255 / 7))) point $i,0 "
    done
    convert -size "$2" xc:none -draw "$draw" "PNG32:$1"
}

# or_is_right FOREGROUND_COLOURS: in art.h, each of the first colours OR each later one shows the first.
or_is_right() {
    local palette indices over under
    IFS=, read -ra palette < <(sed -n 's/^const LayerArt art = {{\(.*\),}.*/\1/p' art.c)
    mapfile -t indices < <(sed -n 's/^ *ART_RGB_[0-7]* = \([0-9]*\),/\1/p' art.h)
    for over in "${indices[@]:0:$1}"; do
        for under in "${indices[@]:$1}"; do
            [ "${palette[over | under]}" = "${palette[over]}" ] || return 1
        done
    done
}

@test "OR takes as many colours as the manual's table says, and says why it cannot take one more" {
    for room in 1:14 2:8 3:8 4:2 7:2; do
        picture front.png 256x212 1 "${room%:*}"
        picture thing.png 16x16 100 "${room#*:}"
        run -0 msx2_art --or art . front.png thing.png
        or_is_right "${room%:*}"

        picture thing.png 16x16 100 $((${room#*:} + 1))
        run -1 msx2_art --or art . front.png thing.png
        [ "$room" = 1:14 ] || says "with ${room%:*} in the foreground there is room for ${room#*:} in the objects"
    done
}

@test "without --or the same colours are in an order that OR would spoil" {
    picture front.png 256x212 1 3
    picture thing.png 16x16 100 8
    run -0 msx2_art art . front.png thing.png
    run ! or_is_right 3
}

@test "colours in both layers are solved, or refused, quickly" {
    picture front.png 256x212 1 1
    picture thing.png 16x16 1 15
    run -0 timeout 60 msx2_art --or art . front.png thing.png
    picture front.png 256x212 1 15
    run -1 timeout 60 msx2_art --or art . front.png thing.png
    says "no palette makes OR right"
}

@test "a sixteenth colour is refused by its place" {
    picture front.png 256x212 1 10
    picture thing.png 16x16 100 6
    run -1 msx2_art art . front.png thing.png
    says "thing.png: the pixel at (5, 0) brings a 16th colour"
}

@test "files may have any name" {
    picture "mi fondo.png" 256x212 1 1
    picture "Nave-2 é.PNG" 16x16 100 1
    run -0 msx2_art art . "mi fondo.png" "Nave-2 é.PNG"
    grep -q "ART_NAVE_2_* = 0," art.h
    cc -fsyntax-only -I"$SOURCE/src/msx2" art.c
}

@test "pictures that cannot serve are refused by name" {
    picture front.png 256x212 1 1
    picture thing.png 16x16 100 1
    picture wide.png 240x16 100 1
    convert -size 256x212 xc:black PNG24:solid.png
    echo text >text.png

    run -1 msx2_art art . thing.png thing.png
    says "thing.png: the foreground is 16x16; make it 256x212"
    run -1 msx2_art art . solid.png thing.png
    says "solid.png: the foreground would hide everything"
    run -1 msx2_art art . front.png wide.png
    says "wide.png: no room for this 240x16 image"
    run -1 msx2_art art . front.png --frames 3 thing.png
    says "thing.png: 16 pixels do not divide into 3 frames"
    run -1 msx2_art art . front.png text.png
    says "text.png: "
    run -1 msx2_art art . front.png missing.png
    says "missing.png: "
    run -1 msx2_art art . front.png thing.png ./thing.png
    says "also gives the name ART_THING"
    run -1 msx2_art art . front.png thing.png --margin
    says "--margin: give a number from 0 to 64"
    run -1 msx2_art art nowhere front.png thing.png
    says "nowhere/art.h: No such file"
}
