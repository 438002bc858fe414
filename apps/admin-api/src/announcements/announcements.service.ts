import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { Announcement, AnnouncementKind, Contract } from '#lib/contract';
import type { Transaction } from '#lib/database';
import { FanOutService } from '#lib/fan-out';

/** Stores the events that notify an app of a change, in the transaction that makes the change. */
@Injectable()
export class AnnouncementsService {
  constructor(
    private readonly fanOut: FanOutService,
    private readonly clock: Clock,
  ) {}

  async announce(
    transaction: Transaction,
    contract: Contract,
    app: string,
    kind: AnnouncementKind,
    announcements: Announcement[],
  ): Promise<void> {
    const now = this.clock.now();
    const events = announcements.flatMap(
      (announcement) => contract.prepareAnnouncement(kind, announcement, now) ?? [],
    );
    await this.fanOut.queueAppEvents(transaction, contract, app, events);
  }
}
