// A reader that drops a stream gives no sign of it. Such work is ended after a deadline, or when the process ends.
import { type ProxyTracerProvider, type TracerProvider, trace } from "@opentelemetry/api";
import { attempt } from "./report.js";
import { shared } from "./shared.js";
import { replaceMethod } from "./watch/members.js";
import type { Method } from "./watch/watcher.js";

export interface Abandonable {
  /** In milliseconds since the epoch. It is now while anything is under way. */
  lastActivity(): number;
  /** Whether nothing is left but to read its result, so that ending it now loses nothing. */
  awaitsOnlyReader(): boolean;
  abandon(): void;
}

interface Deadline {
  timer: ReturnType<typeof setTimeout>;
  /** The one that gets the work's spans. */
  provider: TracerProvider;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

const { deadlines, hooked } = /* @__PURE__ */ shared("deadlines.2", () => ({
  deadlines: new Map<Abandonable, Deadline>(),
  /** The process and the providers whose end is listened for. */
  hooked: new WeakSet<object>(),
}));

/** Abandons `work` once nothing has happened in it for `ms`. The wait does not keep the process alive. */
export function setDeadline(work: Abandonable, ms: number, given: TracerProvider = trace.getTracerProvider()): void {
  const provider = (given as Partial<ProxyTracerProvider>).getDelegate?.() ?? given;
  function check(): void {
    const remaining = work.lastActivity() + ms - Date.now();
    if (remaining > 0) wait(remaining);
    else work.abandon();
  }
  function wait(delay: number): void {
    const timer = setTimeout(check, Math.min(delay, LONGEST_TIMER_MS));
    timer.unref?.();
    deadlines.set(work, { timer, provider });
  }
  wait(ms);
  hookOnce(globalThis.process, endBeforeExit);
  hookOnce(provider, endBeforeFlush);
}

export function clearDeadline(work: Abandonable): void {
  clearTimeout(deadlines.get(work)?.timer);
  deadlines.delete(work);
}

/** Brings every deadline forward to now, for a process that is about to end. */
export function abandonAll(): void {
  for (const work of deadlines.keys()) work.abandon();
}

function hookOnce<Target extends object>(target: Target | undefined, hook: (target: Target) => void): void {
  if (!target || hooked.has(target)) return;
  hooked.add(target);
  attempt(() => hook(target));
}

/** Ahead of the application's listeners, which may flush the spans. */
function endBeforeExit(process: NodeJS.Process): void {
  process.prependListener?.("beforeExit", abandonAll);
  process.prependListener?.("exit", abandonAll);
}

/** The SDK tells only its processors of a flush or shutdown, and spans that end after that are late or lost. */
function endBeforeFlush(provider: TracerProvider): void {
  const itsWork = () => [...deadlines].filter(([, deadline]) => deadline.provider === provider).map(([work]) => work);
  // A server flushes while other requests are streaming, so a flush cannot take unfinished work for abandoned.
  runBefore(provider, "forceFlush", () => {
    for (const work of itsWork().reverse()) if (work.awaitsOnlyReader()) work.abandon();
  });
  runBefore(provider, "shutdown", () => {
    for (const work of itsWork()) work.abandon();
  });
}

function runBefore(target: object, name: string, work: () => void): void {
  const methods = target as Record<string, Method>;
  const method = methods[name];
  if (!method) return;
  replaceMethod(methods, name, function (this: unknown, ...args) {
    attempt(work);
    return method.apply(this, args);
  });
}
