import { once } from 'node:events';
import { constants } from 'node:os';

/** npm forwards a Ctrl-C that the terminal has already delivered, so one press can arrive twice. */
const DUPLICATE_SIGNAL_WINDOW_MS = 1000;

export interface ShutdownSignal {
  signal: AbortSignal;
  requested: Promise<unknown>;
}

/** The first Ctrl-C, SIGTERM or SIGHUP requests a graceful shutdown. A later Ctrl-C exits immediately. */
export function handleShutdownSignals(): ShutdownSignal {
  const controller = new AbortController();
  let requestedAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      requestedAt ??= performance.now();
      if (name === 'SIGINT' && performance.now() - requestedAt > DUPLICATE_SIGNAL_WINDOW_MS)
        process.exit(128 + constants.signals[name]);
      controller.abort();
    });
  }
  return { signal: controller.signal, requested: once(controller.signal, 'abort') };
}
