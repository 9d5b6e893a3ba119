# The scripts that install goldframe, on a copy of ci/ and with stand-ins for the system's package tools.
load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p "my tree" bin
    cp -r "$SOURCE/ci" "my tree"
    for tool in bash env awk dirname realpath mkdir cp mv mktemp rm chmod touch cat; do ln -s "$(type -P $tool)" bin; done
    printf '[first]\nlibthing-dev pc:thing\nsome-tool\n[emulators]\nlibretro-genesisplusgx core:imagined\n' \
        >"my tree/ci/packages.txt"
    stand_in bin/id 'echo 1000'
    stand_in bin/sudo '"$@"'
}

# stand_in FILE CODE
stand_in() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

script() {
    PATH=$PWD/bin "my tree/ci/$1" "${@:2}"
}

# stand_in_apt ORIGIN CODENAME: an apt that offers no package in its own sources, and notes each call in `calls`.
stand_in_apt() {
    stand_in bin/apt-cache 'echo "  Candidate: (none)"'
    stand_in bin/dpkg-query "[ -e '$PWD/installed' ] && printf installed"
    stand_in bin/apt-get "echo \"\$*\" >>'$PWD/calls'
        case \" \$* \" in
        *' indextargets '*) echo '$1 $2-security $2 file:/security/'; echo '$1 $2 $2 file:/mirror/' ;;
        *' download '*) cat sources.list >>'$PWD/calls'; touch libretro-genesisplusgx_1.deb ;;
        *' install '*) touch '$PWD/installed' ;;
        esac"
}

@test "without apt, setup lists what is missing, and goes on once it is there" {
    run -1 script setup first emulators
    says "the library thing, with its headers (Debian's libthing-dev)"
    says "the program some-tool"
    says "the libretro core imagined_libretro.so"

    stand_in bin/pkg-config true
    stand_in bin/some-tool true
    run -1 script setup first emulators
    never_says some-tool
    mkdir "my cores"
    touch "my cores/imagined_libretro.so"
    GOLDFRAME_CORES="/nowhere:$PWD/my cores" script setup first emulators
}

@test "Genesis Plus GX comes from Ubuntu's multiverse, and from Debian's non-free" {
    stand_in_apt Ubuntu noble
    script setup emulators
    grep -qx 'deb .*ubuntu-archive-keyring.gpg] file:/mirror/ noble multiverse' calls
    rm installed
    stand_in_apt Debian trixie
    script setup emulators
    grep -qx 'deb .*debian-archive-keyring.gpg] file:/mirror/ trixie non-free' calls
}

@test "a package that apt does not offer is listed, and not asked for" {
    stand_in_apt Other one
    run -1 script setup first emulators
    says "the program some-tool"
    says "imagined_libretro.so"
    run -1 grep -E 'install|download' calls
}

@test "install builds the package once for each fingerprint" {
    stand_in_apt Debian trixie
    stand_in bin/goldframe true
    stand_in "my tree/ci/fingerprint" "cat '$PWD/fingerprint'"
    stand_in "my tree/ci/package" "echo built >>'$PWD/builds'; touch '$PWD/new.deb'; echo '$PWD/new.deb'"
    for fingerprint in a a b; do
        echo $fingerprint >fingerprint
        script install "my cache"
    done
    [ "$(wc -l <builds)" = 2 ]
    [ "$(grep -cF -- "--reinstall $PWD/my cache/a.deb" calls)" = 2 ]
}

@test "the fingerprint follows the sources, and not their place" {
    cp -r "$SOURCE"/{CMakeLists.txt,CMakePresets.json,LICENSE,*.md,cmake,docs,examples,harness,roms,src} "my tree"
    [ "$("my tree/ci/fingerprint")" = "$("$SOURCE/ci/fingerprint")" ]
    echo >>"my tree/harness/cli/main.c"
    [ "$("my tree/ci/fingerprint")" != "$("$SOURCE/ci/fingerprint")" ]
}

@test "the package's maintainer comes from Debian's variables, or else from git" {
    echo "include([[$SOURCE/cmake/maintainer.cmake]])
          gf_find_maintainer(who)
          message(\"\${who}\")" >print.cmake
    unset DEBFULLNAME DEBEMAIL
    export GIT_CONFIG_GLOBAL=$PWD/gitconfig GIT_CONFIG_NOSYSTEM=1
    [ "$(cmake -P print.cmake 2>&1)" = "the goldframe contributors" ]
    git config --global user.name "From; Git"
    git config --global user.email git@example.org
    [ "$(cmake -P print.cmake 2>&1)" = "From; Git <git@example.org>" ]
    [ "$(DEBEMAIL=deb@example.org cmake -P print.cmake 2>&1)" = "From; Git <deb@example.org>" ]
    [ "$(DEBEMAIL="Both <deb@example.org>" cmake -P print.cmake 2>&1)" = "Both <deb@example.org>" ]
    [ "$(DEBFULLNAME=Deb DEBEMAIL="Both <deb@example.org>" cmake -P print.cmake 2>&1)" = "Deb <deb@example.org>" ]
}
