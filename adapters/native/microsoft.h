/*
 * What Windows compilers provide without explicit includes. It is included before each of a game's files.
 *
 * NOUGHTS_MORE_HEADERS is defined only after a first build has failed, since those names may conflict with the
 * program's.
 */
#ifndef NOUGHTS_MICROSOFT_H
#define NOUGHTS_MICROSOFT_H

/* MSVC's standard headers include these transitively, so programs written for it often omit them. */
#include <limits.h>
#ifdef __cplusplus
#include <string.h>
#include <time.h>
extern "C" {
#endif

/* Defined in libc_stubs.c and host.c. */
int noughts_scan_with_sizes(const char *format, ...);
int noughts_discard_input(void);

#ifdef __cplusplus
}
#endif

#define scanf_s noughts_scan_with_sizes
#define printf_s printf

#if defined(__cplusplus) && defined(NOUGHTS_MORE_HEADERS)
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
#elif defined(NOUGHTS_MORE_HEADERS)
#include <math.h>
#ifndef NOUGHTS_OWN_bool
#include <stdbool.h>
#endif
#endif

#ifdef NOUGHTS_MORE_HEADERS
#include "microsoft_runtime.h"
#endif

#endif
