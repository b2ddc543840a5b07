// A package that stores a game's state and uses React's hooks. The test copies it to node_modules.
import { useSyncExternalStore } from "react";

export function createStore(state) {
  const listeners = new Set();
  const subscribe = (listener) => listeners.add(listener) && (() => listeners.delete(listener));
  function setState(nextState) {
    state = nextState;
    for (const listener of listeners) listener();
  }
  return () => [useSyncExternalStore(subscribe, () => state), setState];
}
