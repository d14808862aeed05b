import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished } from "vitest";

/**
 * Plays another process at an exact moment: runs `action` just before the next call of a function of `node:fs`, or the
 * next for which `when` holds. The call itself is the real one.
 */
export function before(name, action, when = (..._args) => true) {
  const real = fs[name];
  const replaceWith = (implementation) => {
    fs[name] = implementation;
    syncBuiltinESMExports();
  };
  replaceWith((...args) => {
    if (when(...args)) {
      replaceWith(real);
      action();
    }
    return real(...args);
  });
  const cancel = () => replaceWith(real);
  onTestFinished(cancel);
  return cancel;
}
