let board = [["", "", ""], ["", "", ""], ["", "", ""]];
let ai = "X";
let human = "O";
let currentPlayer = human;
const label = document.getElementById("status");

function setup() {
  createCanvas(300, 300);
  bestMove();
}

function same(a, b, c) {
  return a === b && b === c && a !== "";
}

function checkWinner() {
  let winner = null;
  for (let n = 0; n < 3; n++) {
    if (same(board[n][0], board[n][1], board[n][2])) winner = board[n][0];
    if (same(board[0][n], board[1][n], board[2][n])) winner = board[0][n];
  }
  if (same(board[0][0], board[1][1], board[2][2])) winner = board[1][1];
  if (same(board[2][0], board[1][1], board[0][2])) winner = board[1][1];
  const isFull = board.every((column) => !column.includes(""));
  return winner === null && isFull ? "tie" : winner;
}

label.textContent = `Canvas ${windowWidth} wide`;
