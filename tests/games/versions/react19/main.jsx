// `use` and a context as its own provider exist only in React 19.
import { createContext, use, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { isOver, minimax } from "../../brain.js";

const BoardContext = createContext();

function Cell({ index }) {
  const [board, setBoard] = use(BoardContext);
  return <b onClick={() => board[index] || isOver(board) || setBoard(board.with(index, "O"))}>{board[index]}</b>;
}

function Game() {
  const [board, setBoard] = useState(Array(9).fill(""));
  useEffect(() => {
    if (isOver(board) || board.filter(Boolean).length % 2) return;
    setBoard(board.with(minimax([...board], "X", 9).cell, "X"));
  }, [board]);
  return <BoardContext value={[board, setBoard]}>{board.map((_, index) => <Cell key={index} index={index} />)}</BoardContext>;
}

createRoot(document.getElementById("root")).render(<Game />);
