import { Controller, Get, Param } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../auth/access.ts';
import { Operation } from '../http/operation.ts';
import { jobSchema } from './job-schemas.ts';
import { JobsService } from './jobs.service.ts';

@Controller('v1/jobs')
export class JobsController {
  constructor(private readonly jobs: JobsService) {}

  @Get(':id')
  @Operation({
    summary: "Get a job's progress",
    details:
      'A job is retained for 7 days after it finishes, or until the endpoint that it acts on is deleted.',
    access: 'viewer',
    response: jobSchema,
  })
  getJob(@CurrentCaller() caller: Caller, @Param('id') id: string) {
    return this.jobs.get(caller, id);
  }
}
