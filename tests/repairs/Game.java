import java.util.Scanner;

public class Game {
    static final char HUMAN = 'X', COMPUTER = 'O', EMPTY = ' ';
    static char[] board = "O        ".toCharArray();
    static int chosenCell;

    static boolean isLine(char mark, int start, int step) {
        return board[start] == mark && board[start + step] == mark && board[start + 2 * step] == mark;
    }

    static boolean hasWon(char mark) {
        for (int index = 0; index < 3; index++) {
            if (isLine(mark, 3 * index, 1) || isLine(mark, index, 3)) return true;
        }
        return isLine(mark, 0, 4) || isLine(mark, 2, 2);
    }

    static boolean isOver() {
        return hasWon(HUMAN) || hasWon(COMPUTER) || new String(board).indexOf(EMPTY) < 0;
    }

    static int minimax(int depth, boolean isMaximizing) {
        if (isOver()) return hasWon(COMPUTER) ? 1 : hasWon(HUMAN) ? -1 : 0;
        int best = isMaximizing ? -2 : 2;
        for (int cell = 0; cell < 9 && best != (isMaximizing ? 1 : -1); cell++) {
            if (board[cell] != EMPTY) continue;
            board[cell] = isMaximizing ? COMPUTER : HUMAN;
            int score = minimax(depth + 1, !isMaximizing);
            board[cell] = EMPTY;
            if (depth == 0 && score > best) chosenCell = cell;
            best = isMaximizing ? Math.max(best, score) : Math.min(best, score);
        }
        return best;
    }

    static void printBoard() {
        for (int row = 0; row < 9; row += 3) System.out.println(board[row] + " | " + board[row + 1] + " | " + board[row + 2]);
    }

    public static void main(String[] arguments) {
        Scanner scanner = new Scanner(System.in);
        printBoard();
        while (!isOver()) {
            System.out.print("Cell 1-9: ");
            int cell = scanner.nextInt() - 1;
            if (cell < 0 || cell > 8 || board[cell] != EMPTY) continue;
            board[cell] = HUMAN;
            if (!isOver()) {
                minimax(0, true);
                board[chosenCell] = COMPUTER;
            }
            printBoard();
        }
    }
}
