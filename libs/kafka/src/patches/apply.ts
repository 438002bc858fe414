/** The process-wide patches to kafkajs's internals, each with its reason. They are why package.json pins its version. */
import type { Socket } from 'node:net';
import { createTopicError, ERROR_CODE } from '../errors.ts';
import type { ConsumerGroup } from './consumer-group.ts';
import { decodeFetch, type FetchResponse } from './fetch.ts';
import { type ApiDefinition, type ProtocolRequest, requireInternal, toEncoder } from './internals.ts';
import { decodeMetadata, encodeMetadata, type Metadata } from './metadata.ts';

interface Connection {
  socket?: Socket;
  chunks: Buffer[];
  requestQueue: RequestQueue;
  rejectRequests(error: Error): void;
  processData: (this: Connection, data: Buffer) => void;
  send: (this: Connection, protocolRequest: ProtocolRequest) => Promise<unknown>;
}

interface RequestQueue {
  pending: unknown[];
  /** Epoch milliseconds until which a quota throttle holds requests back. */
  throttledUntil: number;
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface ConnectingGroup extends ConsumerGroup {
  assigners: [{ onGroupConnect?: (group: ConsumerGroup) => void }];
  connect: (this: ConnectingGroup) => Promise<void>;
}

/** Maximum time without response bytes, in addition to the time that a request allows the broker to wait. */
const RESPONSE_TIMEOUT_MS = 4000;
const UNAVAILABLE_TOPIC_ERRORS: number[] = [
  ERROR_CODE.unknownTopic,
  ERROR_CODE.leaderNotAvailable,
  ERROR_CODE.invalidTopic,
  ERROR_CODE.topicAuthorizationFailed,
];

const getPrototype = <Instance>(path: string): Instance =>
  requireInternal<{ prototype: Instance }>(path).prototype;

// An idle request queue re-arms a 1 ms timer indefinitely.
const queue = getPrototype<RequestQueue>('network/requestQueue');
const { scheduleCheckPendingRequests } = queue;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheckPendingRequests.call(this);
};

// Replaces the request timeout, which polls ten times a second and keeps using an unresponsive socket.
const connection = getPrototype<Connection>('network/connection');
const { send, processData } = connection;
connection.send = async function (protocolRequest) {
  const { socket } = this;
  let bytesRead = socket?.bytesRead;
  let isSettled = false;
  const checkTimeout = (): void => {
    if (isSettled) return;
    // A quota throttle delays the request, so the timeout starts when the throttle ends.
    const wasThrottled = this.requestQueue.throttledUntil + timeoutMs > Date.now();
    if (socket?.bytesRead === bytesRead && !wasThrottled) {
      const error = new Error(`No response to ${request.apiName} within ${timeoutMs} ms`);
      if (socket?.destroyed) this.rejectRequests(error);
      else socket?.destroy(error);
    }
    bytesRead = socket?.bytesRead;
    timer.refresh();
  };
  const { request, requestTimeout = 0 } = protocolRequest;
  const timeoutMs = RESPONSE_TIMEOUT_MS + (request.apiName === 'ApiVersions' ? 0 : requestTimeout);
  // After the event loop was blocked, timers run before pending socket data is read.
  const timer = setTimeout(() => setImmediate(checkTimeout), timeoutMs);
  try {
    return await send.call(this, protocolRequest);
  } finally {
    isSettled = true;
    clearTimeout(timer);
  }
};

// `Client`'s sockets emit whole responses, which kafkajs would copy by concatenating them with an empty remainder.
connection.processData = function (data) {
  if (this.chunks.length === 1 && this.chunks[0]!.length === 0) this.chunks = [];
  processData.call(this, data);
};

// The hook for consumer-group.ts. The assigner is the only option that reaches this object unchanged.
const group = getPrototype<ConnectingGroup>('consumer/consumerGroup');
const { connect } = group;
group.connect = function () {
  this.assigners[0].onGroupConnect?.(this);
  return connect.call(this);
};

// The decoder decompresses a whole response without a size limit, stops the consumer on a corrupt batch,
// and allocates promises and 64-bit integers for every record.
const fetchResponse = requireInternal<{ decode: unknown; parse: (response: FetchResponse) => unknown }>(
  'protocol/requests/fetch/v11/response',
);
fetchResponse.decode = decodeFetch;

// The authorization error of a fetch does not name its topic.
const parseFetch = fetchResponse.parse;
fetchResponse.parse = (response) => {
  const errorCode = ERROR_CODE.topicAuthorizationFailed;
  const denied = response.responses.find(({ partitions }) => partitions[0]?.errorCode === errorCode);
  if (!denied) return parseFetch(response);
  throw Object.assign(createTopicError(denied.topicName, errorCode), { deniedTopic: denied.topicName });
};

// One missing or unauthorized topic or leaderless partition fails the whole Metadata response. It also lacks topic ids,
// the only reliable way to detect a re-created topic, in which the old offsets would skip records.
function parseMetadata(response: Metadata): Metadata {
  for (const { topic, topicErrorCode } of response.topicMetadata) {
    if (topicErrorCode === 0 || UNAVAILABLE_TOPIC_ERRORS.includes(topicErrorCode)) continue;
    throw createTopicError(topic, topicErrorCode);
  }
  return response;
}
const metadata = requireInternal<ApiDefinition<{ topics: string[] }>>('protocol/requests/metadata');
const metadataProtocol = metadata.protocol;
metadata.versions.push('10');
metadata.protocol =
  ({ version }) =>
  (fields) => {
    const { request, response } = metadataProtocol({ version: Math.min(version, 6) })(fields);
    if (version < 10) return { request, response: { ...response, parse: parseMetadata } };
    return {
      request: {
        ...request,
        apiVersion: 10,
        encode: () => toEncoder(encodeMetadata(fields.topics).toBuffer()),
      },
      response: { decode: decodeMetadata, parse: parseMetadata },
    };
  };
