import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { OwnersModule } from '../owners/owners.module.ts';
import { AuthGuard } from './auth-guard.ts';
import { Authenticator } from './authenticator.ts';

@Module({ imports: [DatabaseModule, OwnersModule], providers: [AuthGuard, Authenticator] })
export class AuthModule {}
