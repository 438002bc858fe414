import { EventRejection, MAX_PUBLISH_BYTES, readPublishBody } from '#lib/envelope';
import { CommandError } from './command-error.ts';

/** One event, or an array's events, as comma-separated JSON without the array's brackets. */
export interface Entry {
  line: number;
  json: Buffer;
  eventCount: number;
}

export interface InvalidEntry {
  line: number;
  reason: string;
}

/** The input is read as Latin-1, one character per byte, so that every byte is preserved. */
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const BLANK = /^[ \t\r\n]*$/;
const MULTILINE_VALUE_START = /^[{[][ \t\r\n]*$/;

function checkSizeLimit(text: string, line: number): string {
  if (text.length <= MAX_PUBLISH_BYTES) return text;
  throw new CommandError(
    `line ${line} starts a JSON value of more than ${MAX_PUBLISH_BYTES} bytes. Put each event on its own line.`,
  );
}

/** Yields each line's number and its text, including the line ending. */
async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<[number, string]> {
  let lineNumber = 1;
  let partialLine = '';
  for await (const chunk of input) {
    for (const segment of chunk.toString('latin1').split(/(?<=\n)/)) {
      partialLine = checkSizeLimit(partialLine + segment, lineNumber);
      if (!segment.endsWith('\n')) continue;
      yield [lineNumber++, partialLine];
      partialLine = '';
    }
  }
  yield [lineNumber, partialLine];
}

function parseEntry(line: number, text: string): Entry | InvalidEntry {
  try {
    const eventCount = readPublishBody(Buffer.from(text, 'latin1'), 0).length;
    const value = text.trim();
    return {
      line,
      eventCount,
      json: Buffer.from(value.startsWith('[') ? value.slice(1, -1) : value, 'latin1'),
    };
  } catch (error) {
    if (!(error instanceof EventRejection)) throw error;
    return { line, reason: error.message };
  }
}

/** Reads JSON Lines. A value may also span lines, indented as editors and jq write it. */
export async function* readEntries(input: AsyncIterable<Buffer>): AsyncGenerator<Entry | InvalidEntry> {
  let multilineValue: { line: number; text: string; closingBracket: string } | undefined;
  for await (const [line, rawText] of readLines(input)) {
    const text = rawText.replace(BYTE_ORDER_MARK, '');
    // A truncated event must not consume the following events.
    if (multilineValue?.closingBracket === '}' && text.startsWith('{')) {
      yield parseEntry(multilineValue.line, multilineValue.text);
      multilineValue = undefined;
    }
    if (multilineValue) {
      multilineValue.text = checkSizeLimit(multilineValue.text + text, multilineValue.line);
      if (!text.startsWith(multilineValue.closingBracket)) continue;
      yield parseEntry(multilineValue.line, multilineValue.text);
      multilineValue = undefined;
    } else if (MULTILINE_VALUE_START.test(text))
      multilineValue = { line, text, closingBracket: text.startsWith('{') ? '}' : ']' };
    else if (!BLANK.test(text)) yield parseEntry(line, text);
  }
  if (multilineValue) yield parseEntry(multilineValue.line, multilineValue.text);
}
