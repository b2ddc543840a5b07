const scores = { X: 10, O: -10, tie: 0 };

function bestMove() {
  let top = -Infinity;
  let move;
  for (let x = 0; x < 3; x++) {
    for (let y = 0; y < 3; y++) {
      if (board[x][y] !== "") continue;
      board[x][y] = ai;
      const worth = minimax(board, 0, false, top, Infinity);
      board[x][y] = "";
      if (worth > top) {
        top = worth;
        move = { x, y };
      }
    }
  }
  board[move.x][move.y] = ai;
  currentPlayer = human;
}

function minimax(board, depth, isMaximizing, alpha, beta) {
  const result = checkWinner();
  if (result !== null) return scores[result];
  let best = isMaximizing ? -Infinity : Infinity;
  for (let i = 0; i < 3; i++) {
    for (let j = 0; j < 3; j++) {
      if (board[i][j] !== "" || alpha >= beta) continue;
      board[i][j] = isMaximizing ? ai : human;
      const value = minimax(board, depth + 1, !isMaximizing, alpha, beta);
      board[i][j] = "";
      best = isMaximizing ? max(best, value) : min(best, value);
      if (isMaximizing) alpha = max(alpha, best);
      else beta = min(beta, best);
    }
  }
  return best;
}
