import { Controller, Get } from '@nestjs/common';
import type { z } from 'zod';
import { type Contract, Contracts } from '#lib/contract';
import { type Caller, CurrentCaller, PathContract } from '../auth/access.ts';
import { Operation } from '../http/operation.ts';
import { type Page, createPageSchema } from '../http/pagination.ts';
import { contractSchema, toContractResponse, eventTypeSchema } from './contract-schemas.ts';

@Controller('v1/contracts')
export class ContractsController {
  constructor(private readonly contracts: Contracts) {}

  @Get()
  @Operation({
    summary: 'List the contracts',
    details: 'All on one page. A portal token sees only its own.',
    access: 'viewer',
    response: createPageSchema(contractSchema),
  })
  listContracts(@CurrentCaller() { owner }: Caller) {
    const visible = this.contracts.all.filter(({ name }) => owner === null || owner.contract === name);
    return { items: visible.map((contract) => toContractResponse(contract, owner === null)), next: null };
  }

  @Get(':contract')
  @Operation({ summary: 'Get a contract', access: 'viewer', response: contractSchema })
  getContract(@PathContract() contract: Contract, @CurrentCaller() { owner }: Caller) {
    return toContractResponse(contract, owner === null);
  }

  @Get(':contract/event-types')
  @Operation({
    summary: 'List the event types',
    details: "All on one page, in the catalog's order.",
    access: 'viewer',
    response: createPageSchema(eventTypeSchema),
  })
  listEventTypes(@PathContract() contract: Contract): Page<z.output<typeof eventTypeSchema>> {
    const { entries } = contract.catalog;
    return {
      items: entries.map((entry) => ({
        ...entry,
        context: [...entry.context],
        exampleBody: contract.renderExampleBody(entry.type),
      })),
      next: null,
    };
  }
}
