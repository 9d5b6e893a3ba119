# Input past each limit of docs/limits.md. The files are sparse, and none would fit under the cap on memory.
load common

# Runs goldframe in 100 MB of address space. ASan reserves terabytes, so its build goes uncapped.
capped() (
    if ! ldd "$BUILD/goldframe" | grep -q libasan; then ulimit -v 100000; fi
    exec goldframe "$@"
)

# refused TEXT ROM [OPTION...]
refused() {
    run -2 capped shot --frames 1 -o none.png "${@:2}"
    says "$1"
}

@test "each kind of file is refused one byte past its limit" {
    local rom=$ROMS/crash_md.bin
    truncate -s $((128 * 2 ** 20 + 1)) big.bin
    refused "big.bin: the file has 134,217,729 bytes, and the limit is 134,217,728" big.bin
    truncate -s $((16 * 2 ** 20 + 1)) big.replay big_test.lua
    refused "big.replay: the file has 16,777,217 bytes, and the limit is 16,777,216" "$rom" --replay big.replay
    truncate -s $((512 * 2 ** 20 + 1)) big.sym
    refused "big.sym: the file has 536,870,913 bytes, and the limit is 536,870,912" "$rom" --symbols big.sym
    truncate -s $((4 * 2 ** 20 + 1)) big.sav
    refused "big.sav: the file has 4,194,305 bytes, and the limit is 4,194,304" "$rom" --battery big.sav
    run -2 capped test big_test.lua
    says "big_test.lua: the file has 16,777,217 bytes, and the limit is 16,777,216"
}

@test "an archive is refused by what it says it holds" {
    truncate -s 129M zeros.bin
    zip -q1 bomb.zip zeros.bin
    refused "bomb.zip: the archive unpacks to more than the limit of 134,217,728 bytes" bomb.zip
    mkdir many
    (cd many && seq 10000 | xargs touch)
    zip -qr many.zip many
    refused "many.zip: the archive has 10,001 files, and the limit is 10,000" many.zip
}

@test "a golden is refused by its size in bytes or in pixels" {
    write_test a_test.lua crash_md.bin <<<'test("t", function(m) m:run(9) m:golden("bytes") end)
        test("u", function(m) m:run(9) m:golden("pixels") end)'
    mkdir -p golden/a/{t,u}
    truncate -s $((256 * 2 ** 20 + 1)) golden/a/t/bytes.png
    printf '\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x40\0\0\0\x20\1\x08\0\0\0\0\xCC\x49\xD0\x18\0\0\0\1IDAT' >golden/a/u/pixels.png
    run ! capped test
    says "bytes.png: the file has 268,435,457 bytes, and the limit is 268,435,456"
    says "the picture is 16384x8193, and the limit is 134,217,728 pixels"
}

@test "frames and reads past their limits are refused before any is made" {
    refused '"100000001" is not a frame' "$ROMS/crash_md.bin" --input right@1-100000001
    refused "--frames takes a whole number from 1 to 100,000,000" "$ROMS/crash_md.bin" --frames 100000001
    write_test a_test.lua crash_md.bin <<<'test("frames", function(m) m:run(1) m:run(100000000) end)
        test("bytes", function(m) m:bytes(0, 1 << 30) end)'
    run -1 capped test
    says "cannot run 100,000,000 frames"
    says "67108864"
}

@test "a test that eats memory fails, and the others go on" {
    write_test a_test.lua crash_md.bin <<<'test("greedy", function() local _ = ("x"):rep(2000000000) end)
        test("modest", print)'
    run -1 goldframe test
    says "a_test.lua: not enough memory: a test's Lua may hold 1,073,741,824 bytes"
    says "1 passed, 1 failed"
}

@test "a replay of a newer version is refused" {
    printf '# goldframe replay 2\nright@1\n' >new.replay
    refused "new.replay:1: this replay is in a newer format" "$ROMS/crash_md.bin" --replay new.replay
}
