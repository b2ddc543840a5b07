/* The less common parts of windows.h and conio.h. Like Windows's own, these names may conflict with a program's. */
typedef void *HWND;
typedef char CHAR, TCHAR, *LPSTR;
typedef wchar_t WCHAR;
typedef const char *LPCSTR, *LPCTSTR;
typedef const wchar_t *LPCWSTR;
typedef DWORD *LPDWORD;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;
typedef struct {
    LONGLONG QuadPart;
} LARGE_INTEGER;
typedef struct {
    SHORT Left, Top, Right, Bottom;
} SMALL_RECT;
typedef struct {
    LONG left, top, right, bottom;
} RECT;
typedef struct {
    DWORD dwSize;
    BOOL bVisible;
} CONSOLE_CURSOR_INFO;
typedef struct {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO;
typedef struct {
    DWORD cbSize, nFont;
    COORD dwFontSize;
    UINT FontFamily, FontWeight;
    WCHAR FaceName[32];
} CONSOLE_FONT_INFOEX;

enum {
    ENABLE_PROCESSED_OUTPUT = 1,
    FF_DONTCARE = 0,
    FW_NORMAL = 400,
    FW_BOLD = 700,
    IDOK = 1,
    SM_CXSCREEN = 0,
    SM_CYSCREEN = 1,
    VK_RETURN = 13,
    VK_ESCAPE = 27
};

#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 0x0004
#define WINAPI
#define TEXT(text) text
#define _T(text) text
#define ZeroMemory(memory, length) memset(memory, 0, length)
#define putch putchar
#define _putch putchar
#define cprintf printf
#define _cprintf printf

/* Defined in libc_stubs.c. */
#ifdef __cplusplus
extern "C"
#endif
int noughts_poll_key(void);
#define kbhit noughts_poll_key
#define _kbhit noughts_poll_key

static inline BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    const CONSOLE_SCREEN_BUFFER_INFO defaults = {{120, 30}, {0, 0}, 7, {0, 0, 119, 29}, {120, 30}};
    *info = defaults;
    return 1;
}

static inline BOOL GetConsoleMode(HANDLE console, DWORD *mode) { return !(*mode = 0); }
static inline ULONGLONG GetTickCount64(void) { return (ULONGLONG)clock() * 1000 / CLOCKS_PER_SEC; }
static inline BOOL QueryPerformanceCounter(LARGE_INTEGER *count) { return (count->QuadPart = clock()) >= 0; }
static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER *rate) { return (rate->QuadPart = CLOCKS_PER_SEC) > 0; }

#define GetTickCount GetTickCount64
#define timeGetTime GetTickCount64
#define GetConsoleWindow() ((HWND)1)
#define GetSystemMetrics(index) 1080
#define GetLastError() 0
#define GetConsoleOutputCP() CP_UTF8
#define GetWindowRect(window, rectangle) (memset(rectangle, 0, sizeof(RECT)) != NULL)
/* Games fill the buffer to clear the screen. */
#define FillConsoleOutputCharacter(...) (putchar('\n') > 0)
#define FillConsoleOutputCharacterA FillConsoleOutputCharacter

/* These discard their arguments, so the constants that they take need no definitions. */
#define CloseHandle(...) noughts_succeed()
#define FillConsoleOutputAttribute(...) noughts_succeed()
#define FlushConsoleInputBuffer(...) noughts_succeed()
#define GetConsoleCursorInfo(...) noughts_succeed()
#define GetCurrentConsoleFontEx(...) noughts_succeed()
#define MessageBeep(...) noughts_succeed()
#define MessageBox(...) noughts_succeed()
#define MessageBoxA(...) noughts_succeed()
#define MessageBoxW(...) noughts_succeed()
#define MoveWindow(...) noughts_succeed()
#define PlaySound(...) noughts_succeed()
#define PlaySoundA(...) noughts_succeed()
#define SetConsoleCursorInfo(...) noughts_succeed()
#define SetConsoleMode(...) noughts_succeed()
#define SetConsoleScreenBufferSize(...) noughts_succeed()
#define SetConsoleTitleA(...) noughts_succeed()
#define SetConsoleTitleW(...) noughts_succeed()
#define SetConsoleWindowInfo(...) noughts_succeed()
#define SetCurrentConsoleFontEx(...) noughts_succeed()
#define SetWindowLong(...) noughts_succeed()
#define SetWindowPos(...) noughts_succeed()
#define ShowWindow(...) noughts_succeed()
#define _setmode(...) noughts_succeed()
#define mciSendString(...) noughts_succeed()
#define sndPlaySound(...) noughts_succeed()

/* Programs often define these themselves. native.rs defines NOUGHTS_OWN_<name> if so. */
#ifndef NOUGHTS_OWN_delay
#define delay(...) ((void)0)
#endif
#ifndef NOUGHTS_OWN_gotoxy
#define gotoxy(...) ((void)0)
#endif
#ifndef NOUGHTS_OWN_textcolor
#define textcolor(...) ((void)0)
#endif
#ifndef NOUGHTS_OWN_textbackground
#define textbackground(...) ((void)0)
#endif
#if !defined(__cplusplus) && !defined(NOUGHTS_OWN_max)
#define max __max
#endif
#if !defined(__cplusplus) && !defined(NOUGHTS_OWN_min)
#define min __min
#endif
