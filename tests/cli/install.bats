# goldframe as others get it. One build serves every test: the example project fetches a copy of this tree by its git
# URL, and the package is made from that build. The copy is deleted before any test runs, and the build before the
# package is used.
load common

is_sanitized() {
    grep -q __asan_init "$BUILD/goldframe"
}

setup_file() {
    if is_sanitized; then return 0; fi
    # Not in bats's folder, which an ordinary user cannot enter when root runs the tests.
    WORK=$(mktemp -d)
    export WORK FETCHED="$WORK/my game" ROOT=$WORK/root
    chmod 755 "$WORK"

    mkdir "$WORK/origin"
    git -C "$SOURCE" ls-files -z --cached --others --exclude-standard |
        tar -C "$SOURCE" -c --null --ignore-failed-read -T - | tar -x -C "$WORK/origin"
    git -C "$WORK/origin" init -q
    git -C "$WORK/origin" add -A
    git -C "$WORK/origin" -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm copy
    cp -r "$SOURCE/examples/cmake" "$FETCHED"
    # The build type None leaves out the optimiser, and half of the time.
    DEBFULLNAME="Test Näme" DEBEMAIL=test@example.org cmake -S "$FETCHED" -B "$FETCHED/build" -G Ninja -DCMAKE_BUILD_TYPE=None \
        -DGOLDFRAME_GIT="file://$WORK/origin" -DGOLDFRAME_INSTALL=ON
    rm -rf "$WORK/origin"
    cmake --build "$FETCHED/build"

    cpack --config "$FETCHED/build/_deps/goldframe-build/CPackConfig.cmake" -B "$WORK"
    dpkg-deb -x "$WORK"/goldframe_*.deb "$ROOT"
}

teardown_file() {
    if [ -n "${WORK-}" ]; then rm -rf "$WORK"; fi
}

setup() {
    if is_sanitized; then skip "it makes a build of its own, with no sanitizer"; fi
    cd "$(mktemp -d -p "$WORK")" || return
    PATH=${PATH//"$BUILD:"/}
}

use_package() {
    rm -rf "$FETCHED"
    PATH=$ROOT/usr/bin:$PATH
}

as_user() {
    if [ "$(id -u)" != 0 ]; then
        "$@"
    else
        chown -R nobody .
        setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/nonexistent TMPDIR="$PWD" "$@"
    fi
}

# tests_each_console PROGRAM: against the goldens that the shared library's tests hold.
tests_each_console() {
    cp "$ROMS"/crash_{md.bin,md.elf,gba.gba,gba.elf,msx.rom,msx.noi} .
    mkdir golden
    cp -r "$SOURCE"/golden/library_* golden
    for pair in megadrive:md.bin gba:gba.gba msx:msx.rom; do
        cat >"library_${pair%:*}_test.lua" <<END
rom "crash_${pair#*:}"
test("holds_a_golden_and_a_budget", function(m)
  m:run_until_call("move_player", 600)
  m:hold("right")
  m:profile(20):budget("move_player", "10%")
  m:golden("screen")
end)
END
    done
    run -0 as_user "$1" test
    says "3 passed, 0 failed"
}

# game_project: a project for a console that registers the Lua tests in tests/.
game_project() {
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(game NONE)
find_package(goldframe REQUIRED)
enable_testing()
goldframe_add_tests(game PATHS tests GOLDEN "my goldens" OPTIONS --region pal)
END
    cmake -B build -G "${1:-Ninja}" -DCMAKE_SYSTEM_NAME=Generic -Werror=dev -Dgoldframe_ROOT="$ROOT/usr"
}

@test "from a git URL: the example's Lua and cmocka tests pass under CTest" {
    run -0 ctest --test-dir "$FETCHED/build" -j 2
    says "lua.square.moves right within budget"
    says "0 tests failed out of 3"
}

@test "from a git URL: it tests a ROM on each console" {
    tests_each_console "$FETCHED/build/_deps/goldframe-build/goldframe"
}

@test "the package: it tests a ROM on each console" {
    use_package
    tests_each_console "$ROOT/usr/bin/goldframe"
}

@test "the package: doctor, init and play find all that they need" {
    use_package
    cp "$ROMS"/crash_gba.{gba,elf} .
    mkdir .git
    as_user "$ROOT/usr/bin/goldframe" doctor
    as_user "$ROOT/usr/bin/goldframe" init crash_gba.gba
    as_user "$ROOT/usr/bin/goldframe" test
    run -2 goldframe play missing.gba
    says "missing.gba"
}

@test "the package: it needs its libraries, recommends the emulators, and holds none" {
    run -0 dpkg-deb -f "$WORK"/goldframe_*.deb Depends
    says liblua5.4-0
    never_says libretro
    run -0 dpkg-deb -f "$WORK"/goldframe_*.deb Recommends
    says "libretro-genesisplusgx, libretro-mgba, openmsx"
    [ -z "$(find "$ROOT" -name '*_libretro.so')" ]
}

@test "the package: it names its maintainer and its licence" {
    [ "$(dpkg-deb -f "$WORK"/goldframe_*.deb Maintainer)" = "Test Näme <test@example.org>" ]
    cmp "$SOURCE/LICENSE" "$ROOT/usr/share/doc/goldframe/copyright"
    run -0 find "$ROOT/usr/share/goldframe/src" -name '*.h' ! -exec grep -q 'SPDX-License-Identifier: MIT' {} ';' -print
    [ -z "$output" ]
}

@test "the package: it has the manual, its pictures, the completions and the rendering libraries" {
    cd "$ROOT/usr"
    ls share/{man/man1/goldframe.1.gz,bash-completion/completions/goldframe,zsh/vendor-completions/_goldframe} \
        share/goldframe/src/{gba/voxel.h,megadrive/scroller.h,msx2/layers.h} libexec/goldframe/{png_to_map,msx2_art} \
        share/goldframe/lua/goldframe.d.lua
    cd share/doc/goldframe/docs
    grep -ohP '!\[[^]]*\]\(\K[^)]+' ./*.md | sed 's/%20/ /g' | xargs -d '\n' ls --
}

@test "the package: the example finds it" {
    use_package
    cp -r "$ROOT/usr/share/doc/goldframe/examples/cmake/." .
    cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$ROOT/usr"
    cmake --build build
    run -0 ctest --test-dir build
    says "0 tests failed out of 3"
}

@test "the package: the example in docs/c.md fails without its golden, and passes with it" {
    use_package
    export PKG_CONFIG_PATH=$ROOT/usr/lib/pkgconfig LD_LIBRARY_PATH=$ROOT/usr/lib
    mkdir -p build/roms .git
    cp "$ROMS"/scroll.{bin,elf} build/roms
    awk '/^```/ && on { exit } on; /^```c$/ { on = 1 }' "$SOURCE/docs/c.md" >scroll_test.c
    compile=$(grep -m 1 '^cc ' "$SOURCE/docs/c.md")
    sh -c "$compile -Wall -Wextra -Wpedantic -std=c11 -Werror"
    run -1 ./scroll_test
    says 'golden "screen" is missing'
    goldframe accept
    ./scroll_test
    rm -r golden
    GOLDFRAME_UPDATE=1 ./scroll_test
    ./scroll_test

    rm -r golden
    sed -i 's/GF_MAX_CYCLES, [0-9]*/GF_MAX_CYCLES, 1/' scroll_test.c
    sh -c "$compile"
    run -1 env GOLDFRAME_UPDATE=1 ./scroll_test
    says "budget exceeded"
    says "1 FAILED TEST"
    [ ! -e golden ]
}

@test "the package: a C++ program links the library" {
    use_package
    echo 'int main() { gf_image_free(gf_image_new(1, 1)); }' >main.cpp
    c++ -Wall -Wextra -Werror -include goldframe/goldframe.h -I "$ROOT/usr/include" main.cpp -L "$ROOT/usr/lib" -lgoldframe
    LD_LIBRARY_PATH=$ROOT/usr/lib ./a.out
}

@test "the harness configures with neither SDL2 nor cmocka" {
    mkdir packages
    IFS=: read -ra folders < <(pkg-config --variable pc_path pkg-config)
    for folder in "${folders[@]}"; do
        if [ -d "$folder" ]; then find "$folder" -name '*.pc' -exec ln -sf -t packages {} +; fi
    done
    rm packages/{sdl2,cmocka}.pc
    run -0 env PKG_CONFIG_LIBDIR="$PWD/packages" cmake -S "$SOURCE" -B build -G Ninja
    says "No SDL2"
    run -1 grep -E 'bin/sdcc|m68k-linux|arm-none-eabi' build/build.ninja
}

@test "CTest gets each Lua test under its own name, with its own output folder" {
    use_package
    game_project
    write_test "tests/odd names_test.lua" crash_md.bin <<'END'
for _, name in ipairs { "a", "a;b", "[", "]]", "]==]", "${X} $<1:y> @Z@", 'a "q" \\', "--update", "é\n {x}", "}" } do
  test(name, function(m) assert_equal(m.region, "pal") m:run(1) m:golden("screen") end)
end
END
    run -8 ctest --test-dir build -j 4
    says "10 tests failed out of 10"
    diff <(goldframe test --list | jq 'map("game.odd names." + .name) | sort') \
        <(ctest --test-dir build --show-only=json-v1 | jq '.tests | map(.name) | sort')
    run -1 goldframe merge build/goldframe-out/game/*
    says "0 passed, 10 failed"
    goldframe accept
    [ "$(find "my goldens" -name '*.png' | wc -l)" = 10 ]
    ctest --test-dir build -j 4 -L game
}

@test "CTest sees a new test, a skipped one and a broken file, with no new build" {
    use_package
    game_project "Ninja Multi-Config"
    write_test tests/game_test.lua crash_md.bin <<<'test("later", function() skip("not yet") end)'
    run -0 ctest --test-dir build -C Debug
    says "game.game.later (Skipped)"
    echo 'test(' >>tests/game_test.lua
    run -8 ctest --test-dir build -C Debug --output-on-failure
    says "tests/game_test.lua:"
}
