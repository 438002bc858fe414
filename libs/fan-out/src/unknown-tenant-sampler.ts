import { MAX_UNKNOWN_TENANTS, type UnknownTenantRepository } from '#lib/database';

const WINDOW_MS = 10_000;

/** Stores a sample of one contract's unknown tenant ids, since every batch of a shared topic may have some. */
export class UnknownTenantSampler {
  private readonly sampled = new Set<string>();
  private windowStartedAt = performance.now();

  constructor(
    private readonly contract: string,
    private readonly repository: UnknownTenantRepository,
  ) {}

  /** Stores each id at most once in a window, and at most `MAX_UNKNOWN_TENANTS` ids. */
  async storeSample(tenants: Set<string>, now: number): Promise<void> {
    if (performance.now() - this.windowStartedAt >= WINDOW_MS) {
      this.windowStartedAt = performance.now();
      this.sampled.clear();
    }
    const sample = [...tenants.difference(this.sampled)].slice(0, MAX_UNKNOWN_TENANTS - this.sampled.size);
    if (sample.length === 0) return;
    for (const tenant of sample) this.sampled.add(tenant);
    await this.repository.storeTenants({ contract: this.contract, tenants: sample, now });
  }
}
