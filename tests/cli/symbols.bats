load common

# lay ROM_PATH SYMBOL_PATH [SYMBOL_FILE]: puts a built ROM and its symbols where an SDK would.
lay() {
    mkdir -p "$(dirname "$1")" "$(dirname "$2")"
    cp "$ROMS/${3:-marked_md.bin}" "$1"
    cp "$ROMS/${4:-marked_md.elf}" "$2"
}

@test "symbols are found where SGDK and MSXgl leave them" {
    lay sgdk/out/rom.bin sgdk/out/release/rom.out
    run -0 goldframe size sgdk/out/rom.bin
    says "enemies"
    lay msxgl/emul/rom/game.rom msxgl/out/game.noi marked_msx.rom marked_msx.noi
    run -0 goldframe size msxgl/emul/rom/game.rom
    says "enemies"
}

@test "an ELF is found where cargo leaves it, in the profile that the ROM was made from" {
    target=target/thumbv4t-none-eabi
    lay game.gba $target/debug/game marked_gba.gba marked_gba.elf
    lay $target/debug/game.gba $target/release/game marked_gba.gba crash_gba.elf
    for rom in game.gba $target/debug/game.gba $target/debug/game; do
        run -0 goldframe size "$rom"
        says "enemies"
    done
}

@test "symbol.txt gives the same profile as the ELF" {
    cp "$ROMS/marked_md.bin" rom.bin
    m68k-linux-gnu-nm -n "$ROMS/marked_md.elf" >symbol.txt
    goldframe profile rom.bin --from 20 --frames 25 --json text.json
    goldframe profile "$ROMS/marked_md.bin" --from 20 --frames 25 --json elf.json
    # A self cost leaves out inlined functions, which only the ELF knows.
    figures='.functions | sort_by(.name)[] | select(.name == "update" or .name == "spin") | {calls, total, max}'
    [ "$(jq "$figures" text.json)" = "$(jq "$figures" elf.json)" ]
    jq -e "[$figures] | length == 2" text.json
}

@test "with no symbols, functions are named by address and keep their figures" {
    for rom in marked_md.bin marked_gba.gba; do
        cp "$ROMS/$rom" "bare_$rom"
        run -0 goldframe profile "bare_$rom" --from 20 --frames 25 --json bare.json
        says "No symbols were found"
        goldframe profile "$ROMS/$rom" --from 20 --frames 25 --json named.json
        jq -e --slurpfile named named.json '($named[0].functions[] | select(.name == "update")) as $update
            | any(.functions[]; (.name | startswith("0x")) and .calls == 6 and .max == $update.max)' bare.json
    done
}

@test "an ELF from another build is refused, but padding and a fixed header make no other build" {
    lay game.bin game.elf
    truncate -s 128K game.bin
    printf '\x12\x34' | dd of=game.bin bs=1 seek=$((0x18E)) conv=notrunc status=none
    goldframe size game.bin
    printf '\x4E\x71\x4E\x71' | dd of=game.bin bs=1 seek=$((0x220)) conv=notrunc status=none
    run -2 goldframe size game.bin
    says "game.elf is from another build"
    run -2 goldframe size game.bin --symbols "$ROMS/marked_gba.elf"
    says "not a program for the Mega Drive"
    head -c 3000 "$ROMS/marked_md.elf" >short.elf
    run -2 goldframe size "$ROMS/marked_md.bin" --symbols short.elf
    says "short.elf"
}

@test "size agrees with binutils" {
    goldframe size "$ROMS/marked_gba.gba" --json size.json
    read -r text data bss _ < <(arm-none-eabi-size "$ROMS/marked_gba.elf" | tail -n 1)
    jq -e "([.memories[0].sections[].size] | add) == $text + $data
        and ([.memories[1:][].used] | add) == $data + $bss
        and any(.memories[1].symbols[]; .name == \"grid\" and .size == 15)" size.json
}
