/* Perfect. It needs Microsoft's C runtime and console API, and relies on fflush(stdin) to discard a newline. */
#include <stdio.h>
#include <time.h>
#include <Windows.h>
#include "player.h"

int main(void) {
    CONSOLE_CURSOR_INFO cursor = {1, FALSE};
    SetConsoleCursorInfo(GetStdHandle(STD_OUTPUT_HANDLE), &cursor);
    time_t start_time = time(NULL);
    struct tm local_time;
    localtime_s(&local_time, &start_time);
    for (char digit = 0;; play_round(digit)) {
        char row[8];
        for (int start = 0; start < 9; start += 3) {
            sprintf_s(row, sizeof row, "%c|%c|%c", cells[start], cells[start + 1], cells[start + 2]);
            puts(row);
        }
        if (has_line()) return 0;
        printf("Cell (1-9): ");
        scanf_s("%c", &digit, 1);
        if (digit == '\n') abort();
        fflush(stdin);
    }
}
