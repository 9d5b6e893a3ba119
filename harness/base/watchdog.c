#include "base/watchdog.h"

#include <stdlib.h>
#include <time.h>

#include "base/text.h"

enum { DEFAULT_HANG_SECONDS = 20 };

static bool enabled, has_timer, is_running;
static timer_t timer;
static int most_ticks;
static volatile sig_atomic_t ticks, is_paused;

int gf_hang_seconds(void) {
    const char *text = getenv(GF_HANG_VARIABLE);
    int64_t seconds;
    return text && gf_parse_integer(text, 1, INT32_MAX, &seconds) ? (int)seconds : DEFAULT_HANG_SECONDS;
}

/* Ticks are counted, and no clock is read, so a pause by Ctrl-Z counts as one second however long it lasts.
 */
static void on_tick(int number) {
    if (is_paused)
        return;
    if (++ticks < most_ticks)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

void gf_watchdog_after_fork(void) {
    has_timer = false;
    is_paused = false;
    is_running = false;
}

void gf_watchdog_enable(void) {
    enabled = true;
    most_ticks = gf_hang_seconds();
    signal(GF_WATCHDOG_SIGNAL, on_tick);
}

static void tick_every(time_t seconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = GF_WATCHDOG_SIGNAL};
    if (enabled && !has_timer)
        has_timer = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){{.tv_sec = seconds}, {.tv_sec = seconds}}, NULL);
}

void gf_watchdog_start(void) {
    gf_watchdog_feed();
    tick_every(1);
    is_running = true;
}

void gf_watchdog_stop(void) {
    tick_every(0);
    is_running = false;
}

bool gf_watchdog_is_running(void) {
    return is_running;
}

void gf_watchdog_pause(bool pause) {
    is_paused = pause;
}

void gf_watchdog_feed(void) {
    ticks = 0;
}
