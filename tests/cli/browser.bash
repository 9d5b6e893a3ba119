# shellcheck shell=bash disable=SC2154 # bats sets the variables

# in_browser PAGE [FLAG...]: opens the page in headless Chromium, and runs standard input in it as the body of an
# async function, with the aids of browser.js. Fails if that throws, or if the page throws or asks for any file.
in_browser() {
    local page=$1 driven=$BATS_TEST_TMPDIR/driven.html dom
    shift
    {
        sed '/^<body>/q' "$page"
        echo "<script>"
        cat "$BATS_TEST_DIRNAME/browser.js"
        echo "drivePage(async ({ all, one, check, pause, equal, shows, press, point }) => {"
        cat
        echo "});</script>"
        sed '1,/^<body>/d' "$page"
    } >"$driven"
    # Containers have no user namespaces for the sandbox, and the page is our own. No host name resolves.
    dom=$(HOME=$BATS_TEST_TMPDIR timeout 120 chromium --headless --no-sandbox --no-zygote --disable-gpu \
        --disable-dev-shm-usage --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --user-data-dir="$BATS_TEST_TMPDIR/chromium" --window-size=1400,900 --virtual-time-budget=60000 \
        "$@" --dump-dom "file://$driven" 2>/dev/null | tail -c 2000)
    [[ $dom == *">verdict: held.<"* ]] || {
        echo "$dom" >&2
        return 1
    }
}
