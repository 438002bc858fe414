/** For each endpoint, the earliest due time of the deliveries to fetch. */
export class DueTimes extends Map<number, number> {
  add(endpoint: number, dueAt: number): void {
    this.set(endpoint, Math.min(dueAt, this.get(endpoint) ?? dueAt));
  }
}
