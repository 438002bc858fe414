import { Log } from '#lib/observability';

/** A log that collects its warnings and errors. */
export function captureLog() {
  const entries: Record<string, unknown>[] = [];
  return { entries, log: Log.create('warn', { write: (line) => entries.push(JSON.parse(line)) }) };
}
