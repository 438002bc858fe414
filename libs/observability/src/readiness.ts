/** The conditions behind `/readyz`. Each component of a process registers its own. */
export class Readiness {
  private readonly checks = new Map<string, () => boolean | Promise<boolean>>();

  require(name: string, check: () => boolean | Promise<boolean>): void {
    this.checks.set(name, check);
  }

  get conditions(): string[] {
    return [...this.checks.keys()];
  }

  /** The names of the conditions that don't hold. */
  async findUnmetConditions(): Promise<string[]> {
    const results = await Promise.all(
      [...this.checks].map(async ([name, check]) =>
        (await Promise.try(check).catch(() => false)) ? [] : [name],
      ),
    );
    return results.flat();
  }
}
