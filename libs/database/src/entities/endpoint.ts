import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { SigningAlgorithm } from '#lib/signing';
import type { PausedReason } from '../repositories/endpoints/status.ts';
import { GENERATED, type Owner } from './owners.ts';

@Entity('endpoints')
export class EndpointEntity implements Owner {
  @PrimaryColumn('text') id!: string;
  @Column({ type: 'bigint', ...GENERATED }) key!: number;
  @Column('text') contract!: string;
  @Column('text', { nullable: true }) tenant!: string | null;
  @Column('text', { nullable: true }) app!: string | null;
  @Column('text', { nullable: true }) description!: string | null;
  @Column('text', { name: 'event_types', array: true, nullable: true }) eventTypes!: string[] | null;
  @Column('text', { nullable: true }) filter!: string | null;
  @Column('text') url!: string;
  @Column('text', { name: 'sealed' }) encryptedSecrets!: string;
  @Column('text') signing!: SigningAlgorithm;
  @Column('integer', { name: 'max_concurrency' }) maxConcurrency!: number;
  @Column('double precision', { name: 'rate_limit', nullable: true }) rateLimit!: number | null;
  @Column('boolean') ordered!: boolean;
  @Column('text', { name: 'paused_reason', nullable: true })
  pausedReason!: PausedReason | null;
  @Column('timestamptz', { name: 'paused_at', nullable: true }) pausedAt!: Date | null;
  @Column('timestamptz', { name: 'failing_since', nullable: true }) failingSince!: Date | null;
  @Column('integer', { name: 'consecutive_failures' }) consecutiveFailures!: number;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}
