# shellcheck shell=bash disable=SC2154 # bats sets the variables

# in_browsers PAGE: opens the page in Chromium and in Firefox, at a desktop's width and at a phone's, and each time runs
# standard input in it as the body of an async function, with the aids of browser/aids.js. Fails if that throws, if
# anything overflows, or if the page throws or asks for any file.
# GF_SCREENSHOTS may name a folder, for a picture of how each run ends.
in_browsers() {
    drive_page "$1" chromium,firefox
}

# The same where only the page's data is in question, since Firefox takes most of the time.
in_chromium() {
    drive_page "$1" chromium
}

drive_page() {
    local folder=$BATS_TEST_TMPDIR/browser
    mkdir -p "$folder"
    {
        sed '/^<body>/q' "$1"
        echo "<script>"
        cat "$BATS_TEST_DIRNAME/browser/aids.js"
        echo "drivePage(async ({ all, one, check, equal, shows, until, fits, press, type, tabTo, point }) => {"
        cat
        echo "});</script>"
        sed '1,/^<body>/d' "$1"
    } >"$folder/page.html"
    node "$BATS_TEST_DIRNAME/browser/drive.mjs" "$folder" "$2" ${GF_SCREENSHOTS:+"$GF_SCREENSHOTS/$BATS_TEST_NAME"}
}
