#include "base/interrupts.h"

#include <signal.h>
#include <stdio.h>

#include "base/memory.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction before[GF_COUNT(interrupts)];
static volatile sig_atomic_t caught;

static void on_interrupt(int number) {
    caught = number;
}

void gf_interrupts_catch(void) {
    caught = 0;
    for (size_t i = 0; i < GF_COUNT(interrupts); i++) {
        sigaction(interrupts[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            signal(interrupts[i], on_interrupt);
    }
}

int gf_interrupt(void) {
    return caught;
}

int gf_interrupts_release(void) {
    for (size_t i = 0; i < GF_COUNT(interrupts); i++)
        sigaction(interrupts[i], &before[i], NULL);
    return caught;
}

void gf_end_by_interrupt(int number) {
    fflush(stdout);
    fputs("\ngoldframe: interrupted\n", stderr);
    raise(number);
}
