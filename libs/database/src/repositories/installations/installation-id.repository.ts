import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../database.ts';

const LOCK_SEQUENCE = {
  name: 'lock-installation-ids',
  text: `SELECT pg_advisory_xact_lock(hashtext('installations_id_seq'))`,
};

const READ_NEXT_ID = { name: 'next-installation-id', text: `SELECT nextval('installations_id_seq') AS id` };

const ADVANCE_SEQUENCE = {
  name: 'skip-installation-id',
  text: `SELECT setval('installations_id_seq', @importedId) FROM installations_id_seq
    WHERE last_value <= @importedId`,
};

@Injectable()
export class InstallationIdRepository {
  /** Returns `importedId`, which is then never generated, or the next id of the sequence. */
  async allocateId(transaction: Transaction, importedId: number | undefined): Promise<number> {
    await transaction.run(LOCK_SEQUENCE);
    if (importedId === undefined) return (await transaction.run<{ id: number }>(READ_NEXT_ID))[0]!.id;
    await transaction.run(ADVANCE_SEQUENCE, { importedId });
    return importedId;
  }
}
