import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Document, parseDocument, visit } from 'yaml';
import type { SchemaSource } from '#lib/catalog';

export type Mapping = Record<string, unknown>;

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function readTextFile(path: string): string {
  const bytes = readFileSync(path);
  if (bytes.length > MAX_FILE_BYTES) throw new Error(`the file is larger than ${MAX_FILE_BYTES} bytes`);
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

function parseYaml(text: string): Document {
  const document = parseDocument(text, { merge: true });
  if (document.errors[0]) throw document.errors[0];
  return document;
}

/** Converts `document` with each number as raw JSON, so that `1.10` and long integers keep their digits. */
function convertWithRawNumbers(document: Document): Mapping {
  visit(document, {
    Scalar(role, scalar) {
      if (role === 'key' || typeof scalar.value !== 'number' || !JSON_NUMBER.test(scalar.source ?? ''))
        return;
      scalar.value = JSON.rawJSON(scalar.source!);
    },
  });
  return document.toJS() as Mapping;
}

/** Parses a contract file. Numbers in `body` and `test.data`, which are sent, become raw JSON. */
export function readContractYaml(path: string): unknown {
  const document = parseYaml(readTextFile(path));
  const contract: unknown = document.toJS();
  if (!isMapping(contract)) return contract;
  const { body, test } = convertWithRawNumbers(document);
  if (typeof contract.body === 'object') contract.body = body;
  if (isMapping(contract.test) && isMapping(contract.test.data)) contract.test.data = (test as Mapping).data;
  return contract;
}

export function describeReadError({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'ENOENT') return 'there is no such file';
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return 'the file must be saved as UTF-8';
  return message.split('\n', 1)[0]!.replace(/:$/, '');
}

/** Reads the schema files that the contract at `contractPath` references. */
export function createSchemaSource(contractPath: string): SchemaSource {
  return {
    baseUrl: pathToFileURL(contractPath),
    readDocument(url) {
      const path = fileURLToPath(url);
      try {
        const text = readTextFile(path);
        // JSON is also YAML, but the YAML parser needs many seconds for a large OpenAPI document.
        return (path.endsWith('.json') ? JSON.parse(text) : parseYaml(text).toJS()) as unknown;
      } catch (error) {
        throw new Error(`$ref ${path}: ${describeReadError(error as NodeJS.ErrnoException)}`, {
          cause: error,
        });
      }
    },
  };
}
