import type { Stack } from './stack.ts';

/** Returns which of the logs, metrics, tables and internal topics contain one of `values`, as text, hex or base64. */
export async function searchStoredData(stack: Stack, ...values: (string | Buffer)[]): Promise<string[]> {
  const contents = new Map([
    ['logs', JSON.stringify(stack.logs)],
    ['metrics', await stack.readMetrics()],
  ]);
  const tables = await stack.runSql(
    `SELECT oid::regclass::text AS name FROM pg_class
     WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition`,
  );
  for (const { name } of tables) {
    contents.set(`table ${name}`, JSON.stringify(await stack.runSql(`SELECT r::text FROM ${name} r`)));
  }
  for (const { name } of stack.topics.getDefinitions()) {
    const records = await stack.readRecords(name);
    const fields = records.flatMap(({ key, value, headers }) => [key, value, ...Object.values(headers)]);
    contents.set(`topic ${name}`, fields.join());
  }
  const encodedValues = values.flatMap((value) =>
    (['utf8', 'hex', 'base64'] as const).map((encoding) => Buffer.from(value).toString(encoding)),
  );
  return [...contents]
    .filter(([, content]) => encodedValues.some((value) => content.includes(value)))
    .map(([location]) => location);
}
