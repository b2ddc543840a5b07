/* Alpha-beta on bitboards, so that no board is visible to the checker. */
#include <stdio.h>

static const int LINES[8] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

int is_won(int stones) {
    for (int line = 0; line < 8; line++) {
        if ((stones & LINES[line]) == LINES[line]) return 1;
    }
    return 0;
}

int search(int own, int other, int alpha, int beta, int *choice) {
    int unused;
    if (is_won(other)) return -1;
    if ((own | other) == 0777) return 0;
    for (int bit = 1; bit < 01000 && alpha < beta; bit *= 2) {
        if ((own | other) & bit) continue;
        int value = -search(other, own | bit, -beta, -alpha, &unused);
        if (value > alpha) alpha = value, *choice = bit;
    }
    return alpha;
}

int main(void) {
    for (int x = 0, o = 0, cell, bit;;) {
        for (cell = 0; cell < 9; cell++) printf("%c%c", x >> cell & 1 ? 'X' : o >> cell & 1 ? 'O' : '.', cell % 3 == 2 ? '\n' : ' ');
        if (is_won(x) || is_won(o) || (x | o) == 0777) return 0;
        printf("Your move (1-9): ");
        if (scanf("%d", &cell) != 1) return 1;
        if (cell < 1 || cell > 9 || (x | o) >> (cell - 1) & 1) continue;
        x |= 1 << (cell - 1);
        bit = 0;
        search(o, x, -2, 2, &bit);
        o |= bit;
    }
}
