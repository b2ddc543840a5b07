/* A stub for the parts of windows.h, conio.h and dos.h that console games use. */
#ifndef NOUGHTS_WINDOWS_H
#define NOUGHTS_WINDOWS_H

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void *HANDLE;
typedef unsigned short WORD;
typedef unsigned long DWORD;
typedef short SHORT;
typedef int BOOL;
typedef unsigned char BYTE;
typedef unsigned int UINT;
typedef long LONG;
typedef size_t SIZE_T;
typedef struct {
    short X, Y;
} COORD;

enum {
    FOREGROUND_BLUE = 1,
    FOREGROUND_GREEN = 2,
    FOREGROUND_RED = 4,
    FOREGROUND_INTENSITY = 8,
    BACKGROUND_BLUE = 16,
    BACKGROUND_GREEN = 32,
    BACKGROUND_RED = 64,
    BACKGROUND_INTENSITY = 128,
    STD_INPUT_HANDLE = -10,
    STD_OUTPUT_HANDLE = -11,
    STD_ERROR_HANDLE = -12,
    CP_UTF8 = 65001
};

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

/* Reads a key press as the first character of a line. An empty line is the Enter key. */
static inline int noughts_read_key(void) {
    int key = getchar();
    if (key == '\n') return '\r';
    while (getchar() != '\n') continue;
    return key;
}

/* Discards the result of a call that only affects the console's appearance. */
static inline BOOL noughts_succeed(void) { return 1; }

#define getch noughts_read_key
#define getche noughts_read_key
#define _getch noughts_read_key
#define _getche noughts_read_key
#define GetStdHandle(device) ((HANDLE)1)
#define SetConsoleTextAttribute(...) noughts_succeed()
#define SetConsoleCursorPosition(...) noughts_succeed()
#define SetConsoleTitle(...) noughts_succeed()
#define SetConsoleOutputCP(...) noughts_succeed()
#define SetConsoleCP(...) noughts_succeed()
#define Beep(...) noughts_succeed()
#define Sleep(...) noughts_succeed()
#define clrscr() ((void)putchar('\n'))

#ifdef NOUGHTS_MORE_HEADERS
#include "windows_console.h"
#endif

#endif
