load common

# The page's Lua examples. Those that run on our ROMs start with their file's name; the others get a number.
extract_examples() {
    mkdir -p .git tests other build
    ln -s "$ROMS" build/roms
    awk '/^```lua$/ { getline; file = $1 == "--" ? $2 : "other/" NR "_test.lua" }
         /^```$/ { file = "" }
         file { print >file }' "$SOURCE/docs/first-test.md"
}

@test "the page's examples fail for want of goldens, and then pass" {
    extract_examples
    run -1 goldframe test tests
    says "0 passed, 2 failed"
    goldframe accept
    run -0 goldframe test tests
    says "2 passed"
    sed -i s/1234/4321/ tests/seed_test.lua
    run -1 goldframe test tests/seed_test.lua
}

@test "the page's starts for other SDKs load" {
    extract_examples
    for file in other/*; do
        grep -q '^rom' "$file" || sed -i '1i rom "game.gba"' "$file"
        echo 'test("t", function() end)' >>"$file"
    done
    [ "$(goldframe test other --list | jq length)" = 4 ]
}
