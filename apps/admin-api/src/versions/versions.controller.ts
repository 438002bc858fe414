import { Body, Controller, Get, Param, Post, Put, Query } from '@nestjs/common';
import type { Contract } from '#lib/contract';
import { PathContract } from '../auth/access.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { createPageSchema, type PageQuery, pageQuery } from '../http/pagination.ts';
import { type DraftInput, draftInput, draftSchema, versionSchema } from './version-schemas.ts';
import { VersionsService } from './versions.service.ts';

@Controller(`${CONTRACT_PATH}/apps/:app`)
export class VersionsController {
  constructor(private readonly versions: VersionsService) {}

  @Get('draft')
  @Operation({ summary: "Get an app's draft", access: 'viewer', response: draftSchema })
  getDraft(@PathContract() contract: Contract, @Param('app') app: string) {
    return this.versions.getDraft(contract, app);
  }

  @Put('draft')
  @Operation({
    summary: "Replace an app's draft",
    details: "The app's subscription changes only when the draft is published.",
    access: 'admin',
    response: draftSchema,
  })
  async putDraft(
    @PathContract() contract: Contract,
    @Param('app') app: string,
    @Body({ schema: draftInput }) draft: DraftInput,
  ) {
    await this.versions.saveDraft(contract, app, draft);
    return draft;
  }

  @Post('versions')
  @Operation({
    summary: 'Publish the draft as a version',
    access: 'admin',
    status: 201,
    response: versionSchema,
  })
  publishVersion(@PathContract() contract: Contract, @Param('app') app: string) {
    return this.versions.publish(contract, app);
  }

  @Get('versions')
  @Operation({
    summary: "List an app's versions",
    access: 'viewer',
    response: createPageSchema(versionSchema),
  })
  listVersions(
    @PathContract() contract: Contract,
    @Param('app') app: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ) {
    return this.versions.list(contract, app, query);
  }
}
