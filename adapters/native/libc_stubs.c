/*
 * Replacements for the C library's sleep, random number and shell functions, which are weak symbols so that a game
 * may define the same names, and for the input functions of Windows.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

/* A loop that waits for a key polls at least this often. One that discards pending keys polls once. */
enum { MIN_POLL_COUNT = 3, MAX_CONVERSION_COUNT = 9 };

int noughts_has_used_random;
static int poll_count;
static unsigned long long random_state;

void noughts_set_seed(unsigned long long seed) {
    random_state = seed;
    noughts_has_used_random = poll_count = 0;
}

/* SplitMix64, in the range of rand(). */
WEAK int rand(void) {
    unsigned long long mixed = random_state += 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebULL;
    noughts_has_used_random = 1;
    return (int)((mixed ^ mixed >> 31) % ((unsigned long long)RAND_MAX + 1));
}

WEAK long random(void) { return rand(); }
WEAK unsigned sleep(unsigned seconds) { return 0; }
WEAK int usleep(useconds_t microseconds) { return 0; }
WEAK int nanosleep(const struct timespec *duration, struct timespec *remaining) { return 0; }

/* Replaces a shell command with a newline. Games run them to clear, colour or pause the screen. */
WEAK int system(const char *command) {
    putchar('\n');
    return 0;
}

int noughts_poll_key(void) { return ++poll_count >= MIN_POLL_COUNT; }

/* Replaces scanf_s, which takes a buffer's size after the pointer of each %c, %s and %[. */
int noughts_scan_with_sizes(const char *format, ...) {
    void *outputs[MAX_CONVERSION_COUNT] = {0};
    int output_count = 0;
    va_list arguments;
    va_start(arguments, format);
    for (const char *cursor = format; output_count < MAX_CONVERSION_COUNT && (cursor = strchr(cursor, '%')) && *++cursor; cursor++) {
        if (*cursor == '%' || *cursor == '*') continue;
        outputs[output_count++] = va_arg(arguments, void *);
        if (strchr("cs[", cursor[strspn(cursor, "0123456789lh")])) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, outputs[0], outputs[1], outputs[2], outputs[3], outputs[4], outputs[5], outputs[6], outputs[7], outputs[8]);
}
