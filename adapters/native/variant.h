/* Selects one candidate fix in a build that holds many. See docs/internals/repair.md. */
#ifndef NOUGHTS_VARIANT_H
#define NOUGHTS_VARIANT_H
#include <stdio.h>
#include <sys/resource.h>

/* Returns the index in the file NOUGHTS_VARIANT_PATH, or -1. The first call also limits each step's CPU time. */
static int noughts_get_variant(void) {
    static int variant = -2;
    if (variant == -2) {
        const struct rlimit timeout_seconds = {2, 2};
        setrlimit(RLIMIT_CPU, &timeout_seconds);
        FILE *file = fopen(NOUGHTS_VARIANT_PATH, "r");
        if (!file || fscanf(file, "%d", &variant) != 1) variant = -1;
        if (file) fclose(file);
    }
    return variant;
}
#endif
