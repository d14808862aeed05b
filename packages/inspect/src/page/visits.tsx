// A visit is one entry in the browser's history. It keeps what Back should bring back: how far each list had scrolled, and in what order.
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

/** `push` adds a visit, `replace` takes the place of this one, and `amend` changes only its address. */
type Move = "push" | "replace" | "amend";

export interface Visit {
  id: string;
  hash: string;
  /** Absent where the browser made the move, as for a link or Back. */
  how?: Move;
}

const memories = new Map<string, Map<string, unknown>>();

function currentVisit(): Visit {
  if (!history.state) history.replaceState(String(Math.random()), "");
  return { id: history.state, hash: location.hash };
}

export type Go = (hash: string, how: Move) => void;

export function useVisit(): [Visit, Go] {
  const [visit, setVisit] = useState(currentVisit);
  useLayoutEffect(() => addEventListener("popstate", () => setVisit(currentVisit())), []);
  const go: Go = (hash, how) => {
    const id = how === "amend" ? history.state : String(Math.random());
    // First, since a browser may refuse to change the address as often as a held key repeats.
    setVisit({ id, hash, how });
    history[how === "push" ? "pushState" : "replaceState"](id, "", hash);
  };
  return [visit, go];
}

export const VisitId = createContext("");

/** A value that lasts as long as the visit. Setting it redraws nothing. */
export function useMemory<Value>(name: string): { get(): Value | undefined; set(value: Value): void } {
  const id = useContext(VisitId);
  const memory = memories.get(id) ?? new Map();
  memories.set(id, memory);
  return { get: () => memory.get(name), set: (value) => memory.set(name, value) };
}

export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const memory = useMemory<Value>(name);
  const [value, setValue] = useState(memory.get() ?? initial);
  memory.set(value);
  return [value, setValue];
}
