load common
load browser

@test "the page shows a frame's picture, calls and lines on a click" {
    cp "$ROMS/crash_md.bin" '<b>&.bin'
    goldframe profile '<b>&.bin' --symbols "$ROMS/crash_md.elf" --from 21 --frames 40 --input up+a@30 --html page.html
    in_browsers page.html <<'JS'
equal(one("h1").textContent, "<b>&.bin");
shows(".frame", "lags");
check(all(".slice").some((slice) => slice.textContent === "slow_work"), "no slow_work in the chart");
shows(".lines tbody tr", "crash.c:");
point(one(".bars"), "pointerdown", 0.99, 0.5);
shows(".frame h2", "Frame 40");
await until(() => one(".picture img").naturalHeight === 224);
const share = one(".blank").offsetWidth / one(".flame-sheet").offsetWidth;
check(Math.abs(share - 38 / 262) < 0.005, `the blank takes ${share} of the chart`);
check(!all(".slice").some((slice) => slice.textContent === "slow_work"), "slow_work is in a fast frame");
one(".busy-part").click();
check(one(".flame-sheet").offsetWidth > 2 * one(".flame").offsetWidth, "the chart did not zoom");
await press("ArrowLeft");
shows(".frame h2", "Frame 39");
await press("n");
shows(".frame", "lags");
shows(".tree", "slow_work");
shows(".functions", "move_player");
JS
}

@test "a long profile's page keeps its slowest frame, and says how to see the others" {
    goldframe profile "$ROMS/crash_md.bin" --from 21 --frames 1200 --input up+a@1003 --html page.html
    in_chromium page.html <<'JS'
shows(".facts", "1,180");
shows(".frame .flame", "slow_work");
for (let i = 0; i < 12 && all(".nearest").length === 0; i++) await press("ArrowRight");
shows(".frame", "--from 10");
fits();
one(".nearest").click();
one(".picture img");
JS
}

@test "the page logs the VDP's commands, and outlines one on the picture" {
    goldframe profile "$ROMS/crash_msx.rom" --from 260 --frames 263 --input right@250-270 --html page.html
    in_browsers page.html <<'JS'
shows(".facts", "engine");
shows(".commands", "HMMV");
shows(".commands", "16 × 16");
shows(".lane.engine", "HMMV");
point(one(".commands tbody tr"), "pointerenter", 0.5, 0.5);
check(one(".outline").offsetWidth > 0, "no outline");
JS
}

@test "the page shows DMA and the Z80, and quotes source lines whole" {
    goldframe profile "$ROMS/bus_md.bin" --from 21 --frames 30 --input a@23 --html page.html \
        --z80-symbols "$SOURCE/roms/megadrive/probes/bus_z80.sym"
    in_browsers page.html <<'JS'
const rows = (selector) => all(`${selector} tbody tr`).map((row) => [...row.cells].map((cell) => cell.textContent).join("|"));
const hasRow = (selector, pattern) => check(rows(selector).some((row) => pattern.test(row)), `no ${pattern} in ${rows(selector)}`);
shows(".facts", "1,744most DMA bytes");
shows(".frame", "Frame 23");
shows(".frame", "DMA 1,744 bytesZ80 held 412 (0.3%)Z80 busy 1,8");
equal(rows(".frame .listing.dma").length, 5);
hasRow(".frame .listing.dma", /^512\|225\|tiles\+64\|VRAM 0x2000\|start_dma \(bus.c:\d+\) < send_art/);
hasRow(".all-dma", /^5,120\|512\|tiles\|VRAM, 10 times\|/);
hasRow(".z80-holds", /^4,120\|412\|hold_bus .*\|10 holds\|/);
hasRow(".z80-functions", /\|13,120\|13,120\|10\|1,312\|1,312\|1,312\|mix$/);
shows(".z80 .tree", "mix 13,120 cycles, 10 calls");

// The Z80 has a clock of its own, and stands still on the scanline on which the 68000 takes its bus.
const left = (lane, name) => all(`.lane.${lane} .slice`).find((slice) => slice.textContent === name).offsetLeft;
check(Math.abs(left("z80", "(stalls)") - left("calls", "hold_bus")) <= 2, "the Z80's lane is out of step");
check(one(".lane.dma .slice:last-child").title.endsWith("4 bytes, from scanline 100"), "the last DMA is misplaced");

const sources = all(".frame .lines td.text");
check(sources.some((cell) => cell.textContent.endsWith("MD_CONTROL_LONG = command | MD_START_DMA;")), "a line is not quoted");
for (const cell of sources) check(cell.scrollWidth <= cell.clientWidth && cell.clientWidth > Math.min(innerWidth * 0.8, 500), "a line is cut");

for (const [key, text] of [["3", "1,744 bytes"], ["4", "0.3%"], ["5", "3.0%"]]) {
  await press(key);
  equal(one(".bars").getAttribute("aria-valuetext"), `frame 23: ${text}`);
}
await press("ArrowRight");
equal(rows(".frame .listing.dma").length, 3);
all(".all-dma button").find((button) => button.textContent === "1,000").click();
shows(".frame h2", "Frame 23");
JS
}

@test "the page shows ticks, and its charts and \"go to frame\" work by keyboard" {
    goldframe profile "$ROMS/ticks_slow_md.bin" --frames 120 --html page.html --json figures.json
    {
        echo "const profile = $(jq -c '{ticks, tick_rate, slowest_tick}' figures.json);"
        cat <<'JS'
const isAt = (frame) => equal(`${one(".frame h2").textContent}, ${one(".bars").getAttribute("aria-valuenow")}`, `Frame ${frame}, ${frame}`);
const slowest = profile.ticks[profile.slowest_tick];
check(profile.ticks.some((tick) => tick.busy > slowest.busy), "the boot should be slower than any tick");
shows(".facts", `${profile.tick_rate.toFixed(1)}ticks a second`);
shows(".facts", `slowest tick, frame ${slowest.frame}`);
shows(".frame", `Tick ${profile.slowest_tick + 1} of`);
shows(".frame", `busy ${slowest.busy.toLocaleString("en-US")} (`);

await tabTo(".bars");
await press("End", "ArrowRight");
isAt(120);
await press("Home", "ArrowLeft", "ArrowRight", "PageUp", "ArrowUp");
isAt(15);
equal(scrollY, 0);
await press("]");
const tick = profile.ticks.findIndex(({ frame }) => frame > 15);
isAt(profile.ticks[tick].frame);
shows(".lane.ticks", `tick ${tick + 1}`);
await press("+", "+");
equal(one(".bars-window").max, "90");

// Digits choose a chart, but not in the field. A frame that was not measured is refused there.
const { frame } = profile.ticks[40];
await type(`g${frame}`);
await press("Enter");
isAt(frame);
equal(document.activeElement, one(".bars"));
shows(".charts [aria-pressed=true]", "Load");
await type("g121");
await press("Enter");
isAt(frame);
equal(document.activeElement, one(".go input:invalid"));
await press("Escape", "2");
equal(one(".go input").value, String(frame));
shows(".charts [aria-pressed=true]", "Ticks");

await tabTo(".flame");
await press("ArrowDown", "ArrowDown", "ArrowDown");
shows(".readout", "main: ");
await press("ArrowUp", "ArrowUp");
shows(".readout", "tick ");
await press("Enter");
check(one(".flame-sheet").offsetWidth > 10 * one(".flame").offsetWidth, "the calls did not zoom");
isAt(frame);
await press("Escape");
equal(one(".flame-sheet").offsetWidth, one(".flame").clientWidth);
await press("s");
shows(".frame", `Tick ${profile.slowest_tick + 1} of`);
JS
    } | in_browsers page.html
}

@test "a long profile's page keeps every frame of its slowest ticks, though hundreds of frames lag" {
    goldframe profile "$ROMS/ticks_slow_md.bin" --from 31 --frames 1500 --html page.html --json figures.json
    sed -n 's|^<script type="application/json" id="data">\(.*\)</script>$|\1|p' page.html >data.json
    jq -e --slurpfile page data.json '.lag_frames > 700 and ($page[0].details | length) <= 300
        and all(.ticks | sort_by(-.console_busy)[:20][] | range(.frame; .frame + .frames); $page[0].details[tostring].picture | length > 1000)' figures.json
}
