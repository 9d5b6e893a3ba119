load common

# From the bottom up. A folder may include only those before it; "a|b" stand side by side.
LAYERS="base cpu console profile|sound emulator machine check report script runner starter player|search|debugger|selftest cli manual"

includes() {
    grep -rHoE --include='*.[ch]' '^#include "[a-z]+/[^"]*"' "$@" | sed 's/:#include "/ /; s/"$//'
}

@test "a folder uses only the folders below it" {
    cd "$SOURCE/harness"
    includes . | awk -v layers="$LAYERS" '
        BEGIN { for (i = split(layers, level, " "); i; i--) for (j = split(level[i], names, "|"); j; j--) rank[names[j]] = i }
        { split($1, file, "/"); split($2, used, "/") }
        file[2] != used[1] && !(used[1] in rank && rank[used[1]] < rank[file[2]]) { print; wrong = 1 }
        END { exit wrong || NR == 0 }'
}

@test "only emulator/ reaches into an adapter, and only it and console/ into a console" {
    cd "$SOURCE/harness"
    run -1 grep -P '^\./(?!emulator/)\S+ emulator/\w+/|^\./(?!emulator/|console/)\S+ console/\w+/' <(includes .)
}

# Prints "USER USED" for each symbol that one source file takes from another. Generated lists, such as that of
# the Lua bindings, have no source file and are left out: they exist so that their members can be called back.
symbol_uses() {
    (cd "$BUILD/harness" && find . -name '*.c.o' -exec nm -AgP {} +) |
        sed -E 's|^\./||; s|CMakeFiles/[^/]*/||; s/\.o: / /' | awk '
        !($1 in has_source) { has_source[$1] = (getline line <$1) > 0; close($1) }
        !has_source[$1] { next }
        $3 == "U" { user[++count] = $1; symbol[count] = $2; next }
        { home[$2] = $1 }
        END { for (i = 1; i <= count; i++) if (symbol[i] in home) print user[i], home[symbol[i]] }'
}

# The same for each include, where a bare name is a file of the same folder.
include_uses() {
    grep -rHoE --include='*.[ch]' '^#include "[^"]*"' . |
        sed -E 's|^\./||; s/:#include "/ /; s/"$//; s|^(.*/)([^/]*) ([^/]*)$|\1\2 \1\3|'
}

circles() {
    awk -f "$BATS_TEST_DIRNAME/circles.awk"
}

@test "the search for circles finds them, and nothing else" {
    [[ $(printf '%s\n' "a b" "b c" "c a" "c d" "e a" "e d" | circles) == "a circle: a c b" ]]
}

@test "no files use one another in a circle" {
    cd "$SOURCE/harness"
    symbol_uses >"$BATS_TEST_TMPDIR/uses"
    grep -qx "profile/flow.c profile/tally.c" "$BATS_TEST_TMPDIR/uses"
    include_uses >>"$BATS_TEST_TMPDIR/uses"
    run -0 circles <"$BATS_TEST_TMPDIR/uses"
    [[ -z $output ]]
}

@test "only emulator/ tests whether an emulator has a call" {
    cd "$SOURCE/harness"
    run -1 grep -rnP --include='*.[ch]' --exclude-dir=emulator '\bops->\w++(?!\(| == (?!NULL))' .
}

@test "nothing relies on the order of the kinds of event" {
    cd "$SOURCE/harness"
    run -1 grep -rnE --include='*.[ch]' ' [<>]=? GF_EVENT_|GF_EVENT_\w+ [<>]' .
}

@test "the rendering libraries stand alone" {
    cd "$SOURCE/src"
    run -1 grep -rE '#include ["<](\.\./|goldframe/|base/)' .
}

@test "goldframe.h includes every public header but the one that needs cmocka" {
    cd "$SOURCE/harness/include/goldframe"
    for header in *.h; do
        [[ $header == @(goldframe|cmocka).h ]] || grep -F "#include \"$header\"" goldframe.h
    done
}

@test "the shared library exports the public calls and no others" {
    diff <(cat "$SOURCE"/harness/include/goldframe/*.h | tr '\n' ' ' | grep -oP 'GF_API [^(#]*?\Kgf_\w+(?=\()' | sort) \
        <(nm -D --defined-only "$BUILD/libgoldframe.so" | awk '$3 !~ /^_/ { print $3 }' | sort)
}
