import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  backUpPostgres,
  type LocalPostgres,
  type LocalStandby,
  type PostgresBackup,
  restorePostgres,
  startLocalPostgres,
  startLocalStandby,
  TcpProxy,
} from '#lib/local-servers';

// Crash recovery replays the WAL since the last checkpoint, which would otherwise take most of the run.
const SETTINGS = { checkpoint_timeout: '30s', max_connections: 600 };

/** The current primary and its copies. Aviso connects through the proxy, and everything else connects directly. */
export class DatabaseCluster {
  private directoryCount = 0;

  private constructor(
    private readonly directory: string,
    private readonly resources: AsyncDisposableStack,
    private currentPrimary: LocalPostgres,
    readonly proxy: TcpProxy,
  ) {}

  static async start(directory: string, resources: AsyncDisposableStack): Promise<DatabaseCluster> {
    const primary = await startLocalPostgres({ dataDir: join(directory, 'initial'), settings: SETTINGS });
    resources.defer(() => primary.stop());
    return new DatabaseCluster(
      directory,
      resources,
      primary,
      resources.use(await TcpProxy.start(primary.port)),
    );
  }

  get primary(): LocalPostgres {
    return this.currentPrimary;
  }

  async startStandby(synchronous: boolean): Promise<LocalStandby> {
    const standby = await startLocalStandby(this.primary, { dataDir: this.allocateDirectory(), synchronous });
    return this.resources.adopt(standby, () => standby.stop());
  }

  createBackup(): Promise<PostgresBackup> {
    return backUpPostgres(this.primary, this.allocateDirectory());
  }

  /** Starts a second server from `backup`, and deletes the backup. */
  async restoreBackup(backup: PostgresBackup): Promise<LocalPostgres> {
    const server = await restorePostgres(backup, { dataDir: this.allocateDirectory() });
    this.resources.defer(() => server.stop());
    await rm(backup.directory, { recursive: true });
    return server;
  }

  /** Also closes its connections, since backends outlive a killed postmaster for a moment. */
  async killPrimary(): Promise<void> {
    await this.primary.kill();
    this.proxy.closeConnections();
  }

  /** Routes Aviso to `server`, and deletes the data of the killed primary. */
  async replacePrimary(server: LocalPostgres): Promise<void> {
    const { dataDir } = this.primary;
    this.currentPrimary = server;
    this.proxy.setTarget(server.port);
    await rm(join(dataDir, 'data'), { recursive: true, maxRetries: 5 });
  }

  private allocateDirectory(): string {
    return join(this.directory, `copy-${++this.directoryCount}`);
  }
}
