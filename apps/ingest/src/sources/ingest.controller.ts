import { Controller } from '@nestjs/common';
import { type Contract, Contracts } from '#lib/contract';
import { OnBatch, type RecordBatch } from '#lib/kafka';
import { RecordIngestionService } from './record-ingestion.service.ts';

@Controller()
export class IngestController {
  private readonly contractsByTopic: Map<string, Contract>;

  constructor(
    contracts: Contracts,
    private readonly ingestion: RecordIngestionService,
  ) {
    this.contractsByTopic = new Map(
      contracts.all.flatMap((contract) => contract.topics.map((topic) => [topic, contract])),
    );
  }

  /** Resolves once every record's outcome and the partition's position are durable. */
  @OnBatch('ingest')
  async ingestBatch(batch: RecordBatch): Promise<void> {
    const contract = this.contractsByTopic.get(batch.topic)!;
    if (!(await this.ingestion.acceptBatch(contract, batch))) batch.seekToStoredPosition();
  }
}
