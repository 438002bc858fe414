import type { z } from 'zod';
import type { Contract } from '#lib/contract';
import { readJsonMembers, readPublishBody } from '#lib/envelope';
import { evaluateFilterOnSample } from '#lib/filter';
import type { Caller } from '../auth/access.ts';
import { parseJson, validate } from '../http/validation.ts';
import type { filterResult } from './endpoint-responses.ts';
import { filterSample } from './endpoint-inputs.ts';
import { validateField, createNotOfferedProblem } from './endpoint-settings.ts';

/** Prepares the sample's `data` from its bytes, like a published event's, so that the filter's input is identical. */
export async function evaluateFilterSample(
  caller: Caller,
  contract: Contract,
  body: Buffer,
  now: number,
): Promise<z.output<typeof filterResult>> {
  if (!contract.endpoints.features.has('filter')) throw createNotOfferedProblem(contract, 'filter');
  const { filter, type, tenant = caller.owner?.tenant ?? '1' } = validate(filterSample, parseJson(body));
  const [dataRange] = readJsonMembers(body, body.indexOf('{'), ['data']).members;
  const example = { type, tenant, data: contract.catalog.find(type)?.example ?? {} };
  const event = readPublishBody(Buffer.from(JSON.stringify(example)), now)[0]!;

  const prepared = contract.prepareEvent(
    dataRange ? { ...event, data: body.subarray(dataRange.start, dataRange.end) } : event,
  );
  if (!prepared) return { matches: false, error: 'the contract suppresses this event' };
  return validateField('filter', () =>
    evaluateFilterOnSample(filter, {
      type,
      tenant: prepared.tenant,
      data: prepared.getVisibleData(),
      bodyBytes: prepared.body.length,
    }),
  );
}
