import { Owners1799000000000 } from './1799000000000-owners.ts';
import { Deliveries1799000001000 } from './1799000001000-deliveries.ts';
import { Upstream1799000002000 } from './1799000002000-upstream.ts';
import { Admin1799000003000 } from './1799000003000-admin.ts';
import { Lifecycle1799000005000 } from './1799000005000-lifecycle.ts';
import { UniqueIds1799000006000 } from './1799000006000-unique-ids.ts';
import { IngestPositions1799000007000 } from './1799000007000-ingest-positions.ts';
import { Dispatchers1799000008000 } from './1799000008000-dispatchers.ts';
import { Jobs1799000009000 } from './1799000009000-jobs.ts';
import { Maintenance1799000010000 } from './1799000010000-maintenance.ts';

export const migrations = [
  Owners1799000000000,
  Deliveries1799000001000,
  Upstream1799000002000,
  Admin1799000003000,
  Lifecycle1799000005000,
  UniqueIds1799000006000,
  IngestPositions1799000007000,
  Dispatchers1799000008000,
  Jobs1799000009000,
  Maintenance1799000010000,
];
