import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Owner } from './owners.ts';

@Entity('portal_tokens')
export class PortalTokenEntity implements Owner {
  @PrimaryColumn('text') hash!: string;
  @Column('text') contract!: string;
  @Column('text', { nullable: true }) tenant!: string | null;
  @Column('text', { nullable: true }) app!: string | null;
  @Column('text') role!: 'admin' | 'viewer';
  @Column('text') locale!: 'en' | 'es' | 'pt-BR';
  @Column('timestamptz', { name: 'expires_at' }) expiresAt!: Date;
}
