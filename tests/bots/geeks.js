class Move {
  constructor(row, col) {
    this.row = row;
    this.col = col;
  }
}
let player = "o";
let opponent = "x";

function rate(b) {
  const rows = [0, 1, 2].map((n) => b[n][0] + b[n][1] + b[n][2]);
  const cols = [0, 1, 2].map((n) => b[0][n] + b[1][n] + b[2][n]);
  for (const line of [...rows, ...cols, b[0][0] + b[1][1] + b[2][2], b[0][2] + b[1][1] + b[2][0]]) {
    if (line === player.repeat(3)) return 10;
    if (line === opponent.repeat(3)) return -10;
  }
  return 0;
}

function free(b) {
  return [0, 1, 2, 3, 4, 5, 6, 7, 8].map((n) => [Math.floor(n / 3), n % 3]).filter(([r, c]) => b[r][c] === "_");
}

function minimax(b, depth, isMax) {
  const score = rate(b);
  if (score !== 0) return score - Math.sign(score) * depth;
  if (free(b).length === 0) return 0;
  let best = isMax ? -1000 : 1000;
  for (const [r, c] of free(b)) {
    b[r][c] = isMax ? player : opponent;
    best = (isMax ? Math.max : Math.min)(best, minimax(b, depth + 1, !isMax));
    b[r][c] = "_";
  }
  return best;
}

function findBestMove(board) {
  let top = -1000;
  let move = new Move(-1, -1);
  for (const [row, col] of free(board)) {
    board[row][col] = player;
    const value = minimax(board, 0, false);
    board[row][col] = "_";
    if (value > top) [top, move] = [value, new Move(row, col)];
  }
  return move;
}

document.write(findBestMove([["x", "o", "x"], ["o", "o", "x"], ["_", "_", "_"]]).row);
