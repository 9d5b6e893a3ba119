# shellcheck shell=bash
# The package tools of Debian and Ubuntu, for root or a user with sudo.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has_apt() {
    command -v apt-get >/dev/null
}

installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# offered PACKAGE: the system's sources have it.
offered() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

install() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Prints the origin, the code name and the address of the system's main archive, or nothing if it is neither Debian's
# nor Ubuntu's. A system that is built on one of them has that one's code name among its sources.
main_archive() {
    # shellcheck disable=SC2016 # apt expands these fields itself
    apt-get indextargets --format '$(ORIGIN) $(RELEASE) $(CODENAME) $(REPO_URI)' 'Component: main' |
        awk '!found && ($1 == "Debian" || $1 == "Ubuntu") && $2 !~ /-/ { found = 1; print $1, $3, $4 }'
}

# install_non_free PACKAGE: from Debian's non-free or Ubuntu's multiverse. A private source list fetches it, and leaves
# the system's sources alone.
install_non_free() (
    read -r origin release mirror < <(main_archive) || return 1
    if [ "$origin" = Debian ]; then section=non-free; else section=multiverse; fi
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    chmod 755 "$scratch"
    # For root, apt downloads as a user of its own.
    if [ "$(id -u)" = 0 ]; then chown _apt "$scratch"; fi
    mkdir -p "$scratch/lists/partial" "$scratch/cache/archives/partial"
    keyring=/usr/share/keyrings/${origin,}-archive-keyring.gpg
    echo "deb [signed-by=$keyring] $mirror $release $section" >"$scratch/sources.list"
    private=(-qq -o "Dir::Etc::sourcelist=$scratch/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$scratch/lists" -o "Dir::Cache=$scratch/cache")
    cd "$scratch" || return
    apt-get "${private[@]}" update || return
    apt-get "${private[@]}" download "$1" || return
    install "./$1"_*.deb
)
