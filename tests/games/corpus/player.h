/* A perfect player for the C and C++ programs of the corpus. The computer has opened in the centre. */
static char cells[] = "1234X6789";

static int has_line(void) {
    static const int lines[8][2] = {{0, 1}, {3, 1}, {6, 1}, {0, 3}, {1, 3}, {2, 3}, {0, 4}, {2, 2}}; /* {start, stride} */
    for (int index = 0; index < 8; index++) {
        const char *start = cells + lines[index][0];
        if (*start == start[lines[index][1]] && *start == start[2 * lines[index][1]]) return 1;
    }
    return 0;
}

/* Returns the score for `mark`, and stores its best move, if it has one, in `best_index`. */
static int search_moves(char mark, int *best_index) {
    int best_score = -2, reply_index;
    if (has_line()) return -1;
    for (int index = 0; index < 9; index++) {
        if (cells[index] != '1' + index) continue;
        cells[index] = mark;
        int score = -search_moves(mark == 'X' ? 'O' : 'X', &reply_index);
        cells[index] = '1' + index;
        if (score > best_score) best_score = score, *best_index = index;
    }
    return best_score == -2 ? 0 : best_score;
}

/* Plays the human's move to the cell `digit`, and the computer's reply. */
static void play_round(char digit) {
    int reply_index = -1;
    if (digit < '1' || digit > '9' || cells[digit - '1'] != digit) return;
    cells[digit - '1'] = 'O';
    search_moves('X', &reply_index);
    if (reply_index >= 0) cells[reply_index] = 'X';
}
