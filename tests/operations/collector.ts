import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Returns a protobuf message's values by field number: a number for a varint, and bytes for the rest. */
function decodeMessage(bytes) {
  const fields = {};
  let offset = 0;
  const readVarint = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      value += (bytes[offset] & 127) * scale;
      if (bytes[offset++] < 128) return value;
    }
  };
  const readBytes = (length) => bytes.subarray(offset, (offset += length));
  const readers = {
    0: readVarint,
    1: () => readBytes(8),
    2: () => readBytes(readVarint()),
    5: () => readBytes(4),
  };
  while (offset < bytes.length) {
    const tag = readVarint();
    (fields[tag >> 3] ??= []).push(readers[tag & 7]());
  }
  return fields;
}

const decodeChildren = (message, field) => (message[field] ?? []).map(decodeMessage);
const readMilliseconds = ([nanoseconds]) => Number(nanoseconds.readBigUInt64LE() / 1_000_000n);

function decodeAttributes(message, field) {
  return Object.fromEntries(
    decodeChildren(message, field).map((pair) => {
      const [value] = decodeChildren(pair, 2);
      return [String(pair[1][0]), value[1]?.[0].toString() ?? value[3][0]];
    }),
  );
}

/** The field numbers are those of OTLP's ExportTraceServiceRequest. */
function decodeSpans(body) {
  return decodeChildren(decodeMessage(body), 1).flatMap((resource) =>
    decodeChildren(resource, 2)
      .flatMap((scope) => decodeChildren(scope, 2))
      .map((span) => ({
        service: decodeAttributes(decodeChildren(resource, 1)[0], 1)['service.name'],
        traceId: span[1][0].toString('hex'),
        parentId: span[4]?.[0].toString('hex'),
        name: String(span[5][0]),
        startedAt: readMilliseconds(span[7]),
        endedAt: readMilliseconds(span[8]),
        attributes: decodeAttributes(span, 9),
        failed: decodeChildren(span, 15)[0]?.[3]?.[0] === 2,
      })),
  );
}

/** Starts an OTLP/HTTP collector on loopback. */
export async function startCollector() {
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      const { url: path, headers } = request;
      collector.requests.push({
        path,
        headers,
        resource: decodeAttributes(decodeChildren(decodeChildren(decodeMessage(body), 1)[0], 1)[0], 1),
      });
      collector.spans.push(...decodeSpans(body));
      response.writeHead(collector.status).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const collector = {
    url: `http://127.0.0.1:${server.address().port}`,
    status: 200,
    spans: [],
    requests: [],
    stop: () => server[Symbol.asyncDispose](),
  };
  return collector;
}
