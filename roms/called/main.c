/* One program for all three consoles, on which the tests try m:call and gdb. A test asks for a job by writing
   `job`, and the next tick does it once. Tests find lines by their comments. */
#include <stdarg.h>
#include <stdbool.h>

#include "../marked/marked.h"

#if defined(__SDCC_z80)
#define OLD_CONVENTION __sdcccall(0)
#define FAST_CONVENTION __z88dk_fastcall
#else
#define OLD_CONVENTION
#define FAST_CONVENTION
#endif

/* On the GBA the rest is Thumb code. */
#if defined(__arm__) && !defined(__clang__)
#define WIDE __attribute__((target("arm")))
#else
#define WIDE
#endif

typedef enum { RED, GREEN, BLUE } Colour;

typedef struct {
    int16_t x, y;
} Point;

enum { SPOIL = 1, CRASH, HANG, CHURN, ROM_ADDRESS = 0x4100 };

volatile uint8_t job, lives = 3;
volatile uint16_t ticks, score, churned;
volatile uint8_t cells[4];
volatile uint8_t *volatile targets[4];
Point origin = {3, -4};

KEPT static int16_t add(int16_t a, int16_t b) {
    return (int16_t)(a + b);
}

KEPT WIDE static uint8_t subtract_bytes(uint8_t a, uint8_t b) {
    return (uint8_t)(a - b);
}

/* Each argument has its own weight, so that none can take another's place unseen. */
#define WEIGH(a, b, c, d, e, f) ((int32_t)(a) + 2L * (b) + 4L * (c) + 8L * (d) + 16L * (e) + 32L * (f))

KEPT static int32_t weigh(int8_t a, int16_t b, int32_t c, uint8_t d, uint16_t e, int8_t f) {
    return WEIGH(a, b, c, d, e, f);
}

KEPT static int32_t weigh_on_stack(int8_t a, int16_t b, int32_t c, uint8_t d, uint16_t e,
                                   int8_t f) OLD_CONVENTION {
    return WEIGH(a, b, c, d, e, f);
}

KEPT static uint8_t halve_on_stack(uint8_t number) OLD_CONVENTION {
    return number / 2;
}

KEPT static uint32_t double_fast(uint32_t number) FAST_CONVENTION {
    return 2 * number;
}

KEPT static uint32_t add_long(uint32_t a, uint8_t b) {
    return a + b;
}

KEPT static int16_t add_word_and_byte(int16_t a, int8_t b) {
    return (int16_t)(a + b);
}

KEPT static int sum(int count, ...) {
    va_list numbers;
    va_start(numbers, count);
    int total = 0;
    while (count-- > 0)
        total += va_arg(numbers, int);
    va_end(numbers);
    return total;
}

#if !defined(__SDCC_z80)
KEPT static int64_t add_wide(int32_t a, int64_t b, int64_t c) {
    return a + b + c;
}
#endif

KEPT static uint16_t matching_length(const char *a, const char *b) {
    uint16_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

KEPT static Point *move(Point *point, int16_t distance) {
    point->x += distance;
    return point;
}

KEPT static bool is_warm(Colour colour, bool is_lit) {
    return colour == RED && is_lit;
}

KEPT static uint8_t count_lives(void) {
    return lives;
}

KEPT static void award(uint16_t points) {
    score += points; /* line: award */
}

KEPT static void churn(uint16_t turns) {
    /* gdb steps back out of a function from a line that starts at its entry, so the loop's must not. */
    __asm__("nop");
    /* clang-format off */
    while (turns--) churned++; /* line: churn */
    /* clang-format on */
    cells[0] = 1; /* line: churned */
}

KEPT static void mark(uint8_t index) {
    *targets[index] = index; /* line: mark */
}

/* The same store is sound twice, then at fault, and then sound again. */
KEPT static void spoil(void) {
    for (uint8_t i = 0; i < 4; i++)
        targets[i] = &cells[i];
#if defined(__arm__)
    targets[2] = (volatile uint8_t *)0x08000000 + ROM_ADDRESS;
#else
    targets[2] = (volatile uint8_t *)ROM_ADDRESS;
#endif
    for (uint8_t i = 0; i < 4; i++)
        mark(i); /* line: spoil */
    lives--;
}

KEPT static void fall(void) {
#if defined(__m68k__)
    __asm__ volatile("illegal");
#elif defined(__arm__)
    __asm__ volatile(".hword 0xDE00");
#else
    __asm__("jp 0");
#endif
}

KEPT static void crash(void) {
    fall();
    lives--;
}

KEPT static void spin(void) {
    while (lives) {
    }
}

KEPT static void do_job(uint8_t asked) {
    job = 0;
    if (asked == SPOIL)
        spoil();
    if (asked == CRASH)
        crash();
    if (asked == HANG)
        spin();
    if (asked == CHURN)
        churn(400);
    cells[1] = 0;
}

typedef void (*Function)(void);

/* So that the linker keeps them. */
static const Function called_by_tests[] = {
    (Function)add,         (Function)subtract_bytes,    (Function)weigh,    (Function)weigh_on_stack,
    (Function)double_fast, (Function)halve_on_stack,    (Function)add_long, (Function)matching_length,
    (Function)move,        (Function)add_word_and_byte, (Function)sum,      (Function)is_warm,
    (Function)count_lives,
#if !defined(__SDCC_z80)
    (Function)add_wide,
#endif
};
const Function *volatile kept;
Point *volatile kept_point;

int main(void) {
    kept = called_by_tests;
    kept_point = &origin;
    console_start();
    for (;;) {
        ticks++; /* line: tick */
        if (ticks == 5)
            award(10); /* line: bonus */
        if (job)
            do_job(job);
        console_wait();
    }
}
