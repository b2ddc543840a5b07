// Perfect. It needs C++20, and uses wide streams and Microsoft's C runtime.
#include <concepts>
#include <iostream>
#include <span>
#include "player.h"

void print_row(std::integral auto start) {
    for (char mark : std::span(cells).subspan(start, 3)) std::wcout << L"│" << mark;
    std::wcout << L"│\n";
}

int main() {
    char prompt[16];
    strcpy_s(prompt, "Cell (1-9): ");
    for (wchar_t digit = 0;; play_round(digit)) {
        for (int start : {0, 3, 6}) print_row(start);
        if (has_line()) return 0;
        std::wcout << prompt;
        std::wcin >> digit;
    }
}
