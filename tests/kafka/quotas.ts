import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect } from 'node:net';

const Encoder = createRequire(import.meta.url)('kafkajs/src/protocol/encoder');
const ALTER_CLIENT_QUOTAS_API_KEY = 49;

/** Sets a byte rate quota for `clientId` with an AlterClientQuotas v0 request, which kafkajs lacks. */
export async function setClientQuota(port: number, clientId: string, key: string, bytesPerSecond: number) {
  const request = new Encoder()
    .writeInt16(ALTER_CLIENT_QUOTAS_API_KEY)
    .writeInt16(0)
    .writeInt32(1)
    .writeString('');
  request.writeInt32(1).writeInt32(1).writeString('client-id').writeString(clientId);
  request.writeInt32(1).writeString(key).writeDouble(bytesPerSecond).writeBoolean(false).writeBoolean(false);
  const socket = connect(port, '127.0.0.1');
  socket.write(new Encoder().writeBytes(request.buffer).buffer);
  await once(socket, 'data');
  socket.destroy();
}
