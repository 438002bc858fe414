import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { EVENT_NUMBER_DIGITS, EVENT_NUMBER_PREFIX } from './events.ts';
import { getMonotonicMs } from './measurements.ts';
import type { ReceiverCommand, ReceiverCounters } from './receiver.ts';

const SLOW_RESPONSE_MS = 200;
const TOKEN_RESPONSE = JSON.stringify({ access_token: 'bench', token_type: 'Bearer', expires_in: 3600 });

let ledger = { firstEvent: 0, fanOut: 1, arrivalTimes: new Float64Array() };
let counters = createCounters();
let failureTimes = new Map<number, number>();
let retryIntervalsMs: number[] = [];
let socketCount = 0;

function createCounters(): ReceiverCounters {
  return {
    deliveryCount: 0,
    duplicateCount: 0,
    attemptCount: 0,
    backgroundCount: 0,
    peakSocketCount: 0,
    lastFirstAttemptAt: 0,
    retryCount: 0,
  };
}

/** `path` is `/<behaviour>/<endpoint number>`. */
function handleRequest(path: string, bodyStart: Buffer, response: http.ServerResponse): void {
  const [, behaviour, endpoint] = path.split('/');
  const offset = bodyStart.indexOf(EVENT_NUMBER_PREFIX) + EVENT_NUMBER_PREFIX.length;
  const eventNumber = Number(bodyStart.toString('latin1', offset, offset + EVENT_NUMBER_DIGITS));
  const index = (eventNumber - ledger.firstEvent) * ledger.fanOut + (Number(endpoint) % ledger.fanOut);
  if (behaviour === 'hang') return;
  if (behaviour === 'token') return void response.end(TOKEN_RESPONSE);
  if (!(index in ledger.arrivalTimes)) counters.backgroundCount++;
  else if (!recordAttempt(index, behaviour === 'flaky')) response.statusCode = 500;
  if (behaviour === 'slow') setTimeout(() => response.end(), SLOW_RESPONSE_MS);
  else response.end();
}

/** Returns whether the attempt succeeds. */
function recordAttempt(index: number, isFlaky: boolean): boolean {
  const now = getMonotonicMs();
  const failedAt = failureTimes.get(index);
  if (failedAt === undefined) {
    counters.lastFirstAttemptAt = now;
    counters.retryCount = retryIntervalsMs.length;
  } else retryIntervalsMs.push(now - failedAt);

  if (++counters.attemptCount % 10 === 0 && isFlaky) {
    failureTimes.set(index, now);
    return false;
  }
  if (ledger.arrivalTimes[index]) counters.duplicateCount++;
  else {
    ledger.arrivalTimes[index] = now;
    counters.deliveryCount++;
  }
  return true;
}

/** Returns the port. */
async function startServer(server: http.Server): Promise<number> {
  const getPort = () => (server.address() as AddressInfo).port;
  server.keepAliveTimeout = 60_000;
  server.on('connection', (socket) => {
    counters.peakSocketCount = Math.max(counters.peakSocketCount, ++socketCount);
    socket.on('close', () => socketCount--);
  });
  server.on('request', (request, response) => {
    let bodyStart: Buffer | undefined;
    request.on('data', (chunk: Buffer) => {
      if (!bodyStart) bodyStart = chunk;
      else if (bodyStart.length < 512) bodyStart = Buffer.concat([bodyStart, chunk]);
    });
    request.on('end', () => handleRequest(request.url!, bodyStart!, response));
  });
  // The server is also the egress proxy, and tunnels every CONNECT to itself.
  server.on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(getPort(), '127.0.0.1').setNoDelay(), socket, () => {});
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }), 'listening');
  return getPort();
}

async function handleCommand(command: ReceiverCommand): Promise<unknown> {
  switch (command.name) {
    case 'listen':
      return startServer(
        command.tls
          ? https.createServer({ ...command.tls, requestCert: true, rejectUnauthorized: false })
          : http.createServer(),
      );
    case 'expectEvents':
      ledger = { ...command, arrivalTimes: new Float64Array(command.eventCount * command.fanOut) };
      counters = { ...createCounters(), peakSocketCount: socketCount };
      failureTimes = new Map();
      retryIntervalsMs = [];
      return null;
    case 'getCounters':
      return counters;
    case 'getReport':
      return { ...counters, arrivalTimes: ledger.arrivalTimes, retryIntervalsMs };
  }
}

process.on(
  'message',
  (command: ReceiverCommand) => void handleCommand(command).then((result) => process.send!(result)),
);
process.on('disconnect', () => process.exit());
