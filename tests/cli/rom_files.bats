load common

# same_picture FILE ROM: the file gives the picture that the build's ROM does.
same_picture() {
    goldframe shot "$1" --frames 30 -o got.png
    goldframe shot "$ROMS/$2" --frames 30 -o expected.png
    cmp got.png expected.png
}

refused() {
    run -2 goldframe shot "$1" --frames 1 -o none.png
    says "$1: $2"
    [ ! -e none.png ]
}

@test "a ROM runs under any name" {
    cp "$ROMS/scroll.bin" "My Game (é).GBA"
    same_picture "My Game (é).GBA" scroll.bin
    cp "$ROMS/voxel.gba" game
    same_picture game voxel.gba
}

@test "a ROM runs from a zip that holds other files too" {
    mkdir -p pack __MACOSX
    cp "$ROMS/scroll.bin" pack/GAME.MD
    echo "read me" | tee pack/README.md >__MACOSX/._GAME.MD
    zip -qr Game.ZIP pack __MACOSX
    same_picture Game.ZIP scroll.bin
}

@test "an ELF runs in place of its ROM, with its symbols" {
    cp "$ROMS/scroll.elf" rom.out
    same_picture rom.out scroll.bin
    same_picture "$ROMS/voxel.elf" voxel.gba
    echo 'rom "rom.out" test("t", function(m) m:address("camera_x") end)' >a_test.lua
    goldframe test
}

@test "what is no ROM is refused by name" {
    refused gone.bin "no such file"
    touch empty.bin
    refused empty.bin "the file is empty"
    seq 10000 >notes.md
    refused notes.md "this is not a ROM"
    mkdir folder.gba
    refused folder.gba "this is a folder"
    printf 'version https://git-lfs.github.com/spec/v1\n' >pointer.gba
    refused pointer.gba "this is a Git LFS pointer"
    cp "$BUILD/goldframe" host.elf
    refused host.elf "this ELF file is not a linked program for a console"
}

@test "an archive with no ROM, two ROMs or damage is refused" {
    echo text >notes.txt
    zip -q none.zip notes.txt
    refused none.zip "the archive holds no ROM"
    zip -qj two.zip "$ROMS/scroll.bin" "$ROMS/scroll_per_tile.bin"
    refused two.zip "the archive holds two ROMs"
    head -c 500 two.zip >cut.zip
    refused cut.zip "the archive is damaged"
}
