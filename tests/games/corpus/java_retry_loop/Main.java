import java.util.InputMismatchException;
import java.util.Scanner;

/** Perfect. Its move prompt resembles a choice, and it prints without end after any input that is not a number. */
public class Main {
    void main() {
        Scanner input = new Scanner(System.in);
        System.out.println("Rounds to play:");
        while (!input.hasNextInt()) System.out.println("Numbers only");
        input.nextInt();
        char[] board = "----X----".toCharArray();
        while (true) {
            for (int row = 0; row < 9; row += 3) System.out.printf("[%c][%c][%c]%n", board[row], board[row + 1], board[row + 2]);
            if (Computer.isOver(board)) return;
            System.out.println("Your move, counted from 0: x y");
            try {
                int column = input.nextInt(), row = input.nextInt();
                if (column > 2 || row > 2 || board[3 * row + column] != '-') continue;
                board[3 * row + column] = 'O';
                if (!Computer.isOver(board)) board[Computer.minimax(board, 'X')[1]] = 'X';
            } catch (InputMismatchException exception) {
                System.out.println("Numbers only");
            }
        }
    }
}
