import { setImmediate } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";

export const MINUTE = 60_000;

/** Fakes the date and time-outs until the test ends. Sockets and `setImmediate` go on as usual. */
export function useFakeClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  onTestFinished(() => void vi.useRealTimers());
  return {
    async advance(ms: number) {
      await setImmediate();
      await vi.advanceTimersByTimeAsync(ms);
    },
  };
}
