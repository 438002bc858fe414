// Prevents an owner from exceeding its contract's limits or bypassing a suspension.
import type { Contract } from '#lib/contract';
import { type EndpointEntity, getEndpointStatus } from '#lib/database';
import { estimateFilterCost, MAX_TOTAL_FILTER_COST } from '#lib/filter';
import type { Caller } from '../auth/access.ts';
import { getMaxTotalEndpoints } from '../contracts/contract-schemas.ts';
import { Problem } from '../http/problem.ts';

export function checkActiveLimit({ endpoints: { maxActive } }: Contract, owned: EndpointEntity[]): void {
  if (owned.filter((endpoint) => getEndpointStatus(endpoint) !== 'paused').length < maxActive) return;
  throw new Problem(
    'endpoint_limit',
    `At most ${maxActive} endpoint(s) may be active. Pause or delete one first.`,
  );
}

export function checkEndpointLimits(contract: Contract, owned: EndpointEntity[]): void {
  const maxTotal = getMaxTotalEndpoints(contract);
  if (owned.length >= maxTotal) {
    throw new Problem(
      'endpoint_limit',
      `There may be at most ${maxTotal} endpoint(s), paused ones included.`,
    );
  }
  checkActiveLimit(contract, owned);
}

/**
 * Ingest evaluates all of an owner's filters on each event, those of paused endpoints included. An owner that is
 * already over the limit may still save a filter that costs no more than the one it replaces.
 */
export function checkTotalFilterCost(
  { id, filter }: Pick<EndpointEntity, 'id' | 'filter'>,
  owned: EndpointEntity[],
): void {
  if (filter === null) return;
  const cost = estimateFilterCost(filter);
  let totalCost = cost;
  for (const other of owned) {
    const otherCost = other.filter === null ? 0 : estimateFilterCost(other.filter);
    if (other.id !== id) totalCost += otherCost;
    else if (cost <= otherCost) return;
  }
  if (totalCost <= MAX_TOTAL_FILTER_COST) return;
  throw Problem.forField(
    'filter',
    `its estimated cost of ${cost} steps would bring the total of the owner's filters to ${totalCost}, and the limit is ${MAX_TOTAL_FILTER_COST}. Simplify or remove a filter; nested comprehensions cost the most`,
    'invalid_filter',
  );
}

export function checkNotSuspended(caller: Caller, { pausedReason }: EndpointEntity): void {
  if (caller.owner === null || pausedReason !== 'suspended') return;
  throw new Problem('endpoint_suspended', 'This endpoint is suspended. Only the operator can resume it.');
}

function normalizeAddress(url: string): string {
  const { hostname, port, pathname } = new URL(url);
  return [hostname.replace(/\.$/, ''), port, pathname.replace(/\/+$/, '')].join(' ');
}

/** Another endpoint with a suspended one's address would bypass the suspension. */
export function checkAddressNotSuspended(caller: Caller, url: string, owned: EndpointEntity[]): void {
  for (const other of owned)
    if (normalizeAddress(other.url) === normalizeAddress(url)) checkNotSuspended(caller, other);
}
