load common

commands() {
    goldframe --help | sed -n 's/^  \([a-z]*\) .*/\1/p'
}

options_of() {
    goldframe "$1" --help | grep -oP '^  (-., |    )\K--[a-z0-9-]+'
}

# complete_in_bash WORD...: what Tab offers at the end of `goldframe WORD...`.
complete_in_bash() {
    # shellcheck disable=SC2016 # the inner shell expands these
    bash -c 'source "$0"; compopt() { echo "$2"; }
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _goldframe goldframe "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' \
        "$BUILD/manual/goldframe.bash" goldframe "$@" | xargs
}

@test "docs/commands.md is what the commands' tables say" {
    diff "$SOURCE/docs/commands.md" "$BUILD/manual/commands.md" || {
        echo "docs/commands.md is stale. Renew it with: cmake --build build -t gf_renew_docs"
        return 1
    }
}

@test "the man page sets without a warning" {
    run --separate-stderr env LC_ALL=C MANWIDTH=100 man --warnings -l "$BUILD/manual/goldframe.1"
    says "goldframe shot ROM --frames N --output FILE [OPTION...]"
    says "-k, --filter TEXT"
    # shellcheck disable=SC2154 # bats sets it
    [ -z "$stderr" ]
}

@test "bash completes every command and option that the help lists" {
    shellcheck "$BUILD/manual/goldframe.bash"
    [ "$(complete_in_bash '')" = "$(commands | xargs) help --help --version" ]
    for command in $(commands); do
        [ "$(complete_in_bash "$command" -)" = "$({ options_of "$command" || true; echo --help; } | xargs)" ]
    done
}

@test "bash completes an option's value by its kind" {
    [ "$(complete_in_bash shot --region '')" = "ntsc pal" ]
    [ "$(complete_in_bash shot --region = p)" = pal ]
    [ "$(complete_in_bash test --emulator op)" = openmsx ]
    [ "$(complete_in_bash test --out '')" = dirnames ]
    [ "$(complete_in_bash shot -o '')" = default ]
    [ "$(complete_in_bash test --update '')" = default ]
    [ "$(complete_in_bash test -j '')" = "" ]
}

@test "zsh completes a command, an option and its value" {
    cat >.zshrc <<'END'
fpath=($MANUAL $fpath)
autoload -U compinit && compinit -u -D
goldframe() { print -r -- "$*" >>typed }
END
    cat >type.zsh <<'END'
zmodload zsh/zpty
zpty shell zsh -d -i
zpty -w shell $'goldframe sho\t--reg\tp\t'
zpty -w shell $'goldframe test --upd\t--emulator op\t'
zpty -w shell exit
zpty -r shell
END
    MANUAL=$BUILD/manual ZDOTDIR=$PWD TERM=vt100 timeout 60 zsh -f type.zsh
    [ "$(cat typed)" = $'shot --region pal\ntest --update --emulator openmsx' ]
}

@test "docs/c.md names every call of the library" {
    run -1 grep -vxFf <(grep -oP 'gf_\w+' "$SOURCE/docs/c.md") \
        <(nm -D --defined-only "$BUILD/libgoldframe.so" | grep -oP ' \Kgf_\w+$')
}
