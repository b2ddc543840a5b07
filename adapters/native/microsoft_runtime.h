/* The functions of Microsoft's C runtime that POSIX lacks, or has with other parameters. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

typedef int errno_t;
typedef char _TCHAR;

#define __int64 long long
#define _TRUNCATE ((size_t)-1)
#define _countof(array) (sizeof(array) / sizeof *(array))
#define __max(first, second) ((first) > (second) ? (first) : (second))
#define __min(first, second) ((first) < (second) ? (first) : (second))
#define _sleep(duration_ms) ((void)0)
#define _flushall noughts_discard_input
#define flushall noughts_discard_input
#define fprintf_s fprintf
#define fscanf_s fscanf
#define sscanf_s sscanf
#define strtok_s strtok_r
#define _snprintf snprintf
#define _strdup strdup
#define _stricmp strcasecmp
#define _strcmpi strcasecmp
#define stricmp strcasecmp
#define strcmpi strcasecmp
#define _strnicmp strncasecmp
#define _itoa itoa
#define _strlwr strlwr
#define _strupr strupr
#define _strrev strrev

static inline errno_t localtime_s(struct tm *output, const time_t *time) { return !localtime_r(time, output); }
static inline errno_t gmtime_s(struct tm *output, const time_t *time) { return !gmtime_r(time, output); }
static inline errno_t fopen_s(FILE **file, const char *path, const char *mode) { return (*file = fopen(path, mode)) ? 0 : errno; }
static inline errno_t memcpy_s(void *output, size_t capacity, const void *input, size_t length) { return !memcpy(output, input, length); }
static inline errno_t strcpy_s(char *output, size_t capacity, const char *text) { return snprintf(output, capacity, "%s", text) < 0; }
static inline errno_t ctime_s(char *output, size_t capacity, const time_t *time) { return strcpy_s(output, capacity, ctime(time)); }
static inline errno_t asctime_s(char *output, size_t capacity, const struct tm *time) { return strcpy_s(output, capacity, asctime(time)); }

static inline errno_t strcat_s(char *output, size_t capacity, const char *text) {
    return strcpy_s(output + strlen(output), capacity - strlen(output), text);
}

static inline errno_t strncpy_s(char *output, size_t capacity, const char *text, size_t length) {
    return strcpy_s(output, length < capacity ? length + 1 : capacity, text);
}

static inline char *gets_s(char *line, size_t capacity) {
    if (!fgets(line, (int)capacity, stdin)) return NULL;
    line[strcspn(line, "\n")] = 0;
    return line;
}

static inline char *itoa(int value, char *output, int radix) {
    sprintf(output, radix == 16 ? "%x" : radix == 8 ? "%o" : "%d", value);
    return output;
}

static inline errno_t _itoa_s(int value, char *output, size_t capacity, int radix) { return !itoa(value, output, radix); }

static inline char *strlwr(char *text) {
    for (char *cursor = text; *cursor; cursor++) *cursor = (char)tolower(*cursor);
    return text;
}

static inline char *strupr(char *text) {
    for (char *cursor = text; *cursor; cursor++) *cursor = (char)toupper(*cursor);
    return text;
}

static inline char *strrev(char *text) {
    for (size_t start = 0, end = strlen(text); start + 1 < end; start++, end--) {
        char first = text[start];
        text[start] = text[end - 1];
        text[end - 1] = first;
    }
    return text;
}

#ifdef __cplusplus
/* In C++, an array argument supplies the capacity. */
#define NOUGHTS_ARRAY_OVERLOAD(name) \
    template <size_t Capacity, typename... Arguments> \
    auto name(char (&output)[Capacity], Arguments... arguments) -> decltype(name((char *)output, Capacity, arguments...)) { \
        return name((char *)output, Capacity, arguments...); \
    }

template <typename... Arguments> int sprintf_s(char *output, size_t capacity, const char *format, Arguments... arguments) {
    return snprintf(output, capacity, format, arguments...);
}

template <size_t Capacity> errno_t _itoa_s(int value, char (&output)[Capacity], int radix) { return !itoa(value, output, radix); }

NOUGHTS_ARRAY_OVERLOAD(strcpy_s)
NOUGHTS_ARRAY_OVERLOAD(strcat_s)
NOUGHTS_ARRAY_OVERLOAD(strncpy_s)
NOUGHTS_ARRAY_OVERLOAD(sprintf_s)
NOUGHTS_ARRAY_OVERLOAD(gets_s)

/* MinGW still declares `gets`, which C++14 removed. */
#define gets(line) gets_s((char *)(line), INT_MAX)
#else
#define sprintf_s snprintf
#endif
