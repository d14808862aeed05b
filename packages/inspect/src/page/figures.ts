export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatDuration(micros: number): string {
  if (!Number.isFinite(micros)) return "?";
  const size = Math.abs(micros);
  if (size < 999.5) return `${Math.round(micros)}µs`;
  if (size < 999_500) return `${Number((micros / 1000).toPrecision(3))}ms`;
  if (size < 120e6) return `${Number((micros / 1e6).toPrecision(3))}s`;
  return size < 7200e6 ? `${(micros / 60e6).toFixed(1)}min` : `${(micros / 3600e6).toFixed(1)}h`;
}

export function formatTokens({ input, output }: { input: number; output: number }): string {
  return `${formatCount(input)} in, ${formatCount(output)} out`;
}

export function formatTime(micros: number): string {
  return Number.isFinite(micros) ? new Date(micros / 1000).toISOString() : "unknown time";
}
