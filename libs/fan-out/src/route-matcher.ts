import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { matchesTypes } from '#lib/catalog';
import type { PreparedEvent } from '#lib/contract';
import type { Route } from '#lib/database';
import { createFilterEvaluator, type FilterEvaluator } from '#lib/filter';

/** The longest that matching blocks the event loop, apart from one filter evaluation. */
const TIME_SLICE_MS = 10;

const evaluators = new LRUCache<string, FilterEvaluator>({
  max: 10_000,
  memoMethod: (source) => createFilterEvaluator(source),
});

export interface RouteMatch {
  routes: Route[];
  filterErrorCount: number;
}

/** Selects the routes that receive an event, in time slices. */
export class RouteMatcher {
  private readonly routesByTenant: Map<string, Route[]>;
  private sliceStartedAt = performance.now();
  private completedSlicesMs = 0;

  constructor(routes: Route[]) {
    this.routesByTenant = Map.groupBy(routes, (route) => route.tenant);
  }

  /** The time used so far, excluding that of other tasks between slices. */
  get elapsedMs(): number {
    return this.completedSlicesMs + performance.now() - this.sliceStartedAt;
  }

  async matchEvent(event: PreparedEvent): Promise<RouteMatch> {
    const { type, tenant, scope } = event;
    const match: RouteMatch = { routes: [], filterErrorCount: 0 };
    if (this.isSliceOver) await this.yieldToEventLoop();
    for (const route of this.routesByTenant.get(tenant) ?? []) {
      if (!matchesTypes(route.eventTypes, type)) continue;
      if (route.scopes && scope !== null && !route.scopes.includes(scope)) continue;
      if (route.filter !== null) {
        if (this.isSliceOver) await this.yieldToEventLoop();
        const input = { type, tenant, data: event.getVisibleData(), bodyBytes: event.body.length };
        const result = evaluators.memo(route.filter)(input);
        if (result === 'error') match.filterErrorCount++;
        if (result !== 'match') continue;
      }
      match.routes.push(route);
    }
    return match;
  }

  private get isSliceOver(): boolean {
    return performance.now() - this.sliceStartedAt >= TIME_SLICE_MS;
  }

  private async yieldToEventLoop(): Promise<void> {
    this.completedSlicesMs = this.elapsedMs;
    await setImmediate();
    this.sliceStartedAt = performance.now();
  }
}
