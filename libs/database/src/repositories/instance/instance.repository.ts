import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

const READ_KEY = {
  name: 'read-delivery-id-key',
  text: 'SELECT uuid_send(delivery_id_key) AS key FROM instance',
};

@Injectable()
export class InstanceRepository {
  constructor(private readonly database: Database) {}

  async readDeliveryIdKey(): Promise<Buffer> {
    return (await this.database.run<{ key: Buffer }>(READ_KEY))[0]!.key;
  }
}
