// For `node --import`. Whatever is decided for a shape goes through `perShape`, so one that forgets gives the uncached path.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const source = `
  let decisions = 0;
  process.on("exit", () => console.error(decisions, "decisions"));
  export const perShape = (decide) => (object) => (decisions++, decide(Object.keys(object)));`;

export const load = (url, context, next) =>
  url.endsWith("/common/dist/shapes.js") ? { format: "module", source, shortCircuit: true } : next(url, context);

// Hooks run on a thread of their own, which loads this file again.
if (isMainThread) register(import.meta.url);
