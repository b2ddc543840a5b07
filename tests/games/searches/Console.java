import java.util.Scanner;

/** Alpha-beta whose first reply is fixed. */
public class Console {
    static final int[] LINES = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

    static boolean isWon(int stones) {
        for (int line : LINES) {
            if ((stones & line) == line) return true;
        }
        return false;
    }

    static int[] search(int own, int other, int alpha, int beta) {
        if (isWon(other) || (own | other) == 0777) return new int[] {isWon(other) ? -1 : 0, 0};
        int choice = 0;
        for (int bit = 1; bit < 01000 && alpha < beta; bit *= 2) {
            if (((own | other) & bit) != 0) continue;
            int value = -search(other, own | bit, -beta, -alpha)[0];
            if (value > alpha) {
                alpha = value;
                choice = bit;
            }
        }
        return new int[] {alpha, choice};
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        for (int x = 0, o = 0;;) {
            for (int cell = 0; cell < 9; cell++) {
                System.out.print(((x >> cell & 1) > 0 ? "X" : (o >> cell & 1) > 0 ? "O" : ".") + (cell % 3 == 2 ? "\n" : " "));
            }
            if (isWon(x) || isWon(o) || (x | o) == 0777) return;
            System.out.print("Your move (1-9): ");
            int bit = 1 << input.nextInt() - 1;
            if (((x | o) & bit) != 0) continue;
            x |= bit;
            o |= o != 0 ? search(o, x, -2, 2)[1] : x == 0020 ? 0001 : 0020;
        }
    }
}
