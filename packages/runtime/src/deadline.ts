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

const LONGEST_TIMER_MS = 2 ** 31 - 1;

const timers = () =>
  shared("deadlines", () => {
    // Ahead of the application's listeners, which may flush the spans.
    globalThis.process?.prependListener?.("beforeExit", abandonAll);
    globalThis.process?.prependListener?.("exit", abandonAll);
    return new Map<Abandonable, ReturnType<typeof setTimeout>>();
  });

/** Abandons `work` once nothing has happened in it for `ms`. The wait does not keep the process alive. */
export function setDeadline(work: Abandonable, ms: number, wait = ms): void {
  const check = () => {
    const remaining = work.lastActivity() + ms - Date.now();
    if (remaining > 0) setDeadline(work, ms, remaining);
    else work.abandon();
  };
  const timer = setTimeout(check, Math.min(wait, LONGEST_TIMER_MS));
  timer.unref?.();
  timers().set(work, timer);
}

export function clearDeadline(work: Abandonable): void {
  clearTimeout(timers().get(work));
  timers().delete(work);
}

/** Brings every deadline forward to now, for a process that is about to end. */
export function abandonAll(): void {
  for (const work of timers().keys()) work.abandon();
}

/** A server flushes while other requests are streaming, so a flush cannot take unfinished work for abandoned. */
function abandonFinished(): void {
  for (const work of [...timers().keys()].reverse()) if (work.awaitsOnlyReader()) work.abandon();
}

/** The SDK tells only its processors of a flush or shutdown, and spans that end after that are late or lost. */
export function endBeforeFlush(given: TracerProvider = trace.getTracerProvider()): void {
  const provider = ((given as Partial<ProxyTracerProvider>).getDelegate?.() ?? given) as never as Record<
    string,
    Method
  >;
  const hooked = shared("deadlines.providers", () => new WeakSet<object>());
  if (hooked.has(provider)) return;
  hooked.add(provider);
  for (const [name, endWork] of Object.entries({ forceFlush: abandonFinished, shutdown: abandonAll })) {
    const method = provider[name];
    if (!method) continue;
    replaceMethod(provider, name, (...args) => {
      attempt(endWork);
      return method.apply(provider, args);
    });
  }
}
