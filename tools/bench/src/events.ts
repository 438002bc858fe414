/** An event's number is its `data.id`, in a form that the receiver finds in any contract's body without parsing. */
export const EVENT_NUMBER_PREFIX = '"id":9';
export const EVENT_NUMBER_DIGITS = 12;

const WORDS =
  'order paid envío señal café 注文 shipped refund "quoted" line\nbreak 🙂 customer invoice draft'.split(' ');
const VARIANT_COUNT = 257;

/** Returns an event's `data` between `prefix` and `suffix`, which must be ASCII. */
export type DataGenerator = (eventNumber: number, prefix: string, suffix: string) => Buffer;

/** Returns a nested JSON object of about `byteCount` bytes, without its opening brace. */
function generateFields(byteCount: number, variant: number): string {
  let state = variant + 1;
  const randomInt = (limit: number) => (state = (state * 48_271) % 2_147_483_647) % limit;
  const generateText = (wordCount: number) =>
    Array.from({ length: wordCount }, () => WORDS[randomInt(WORDS.length)]).join(' ');
  const targetBytes = byteCount * (0.75 + randomInt(500) / 1000);
  const scalars = {
    conversation_id: `conv_${randomInt(1e6)}`,
    branch: randomInt(4),
    paid: randomInt(2) === 1,
    owner: null,
  };
  const items: string[] = [];
  for (let bytes = 140; bytes < targetBytes; bytes += Buffer.byteLength(items.at(-1)!) + 1) {
    const sku = randomInt(2 ** 31).toString(36);
    const price = randomInt(1e5) / 100;
    items.push(
      JSON.stringify({ sku, price, note: generateText(1 + randomInt(12)), tags: [generateText(1)] }),
    );
  }
  return `${JSON.stringify(scalars).slice(1, -1)},"items":[${items.join()}]}`;
}

/** The generated `data` has varied content, and sizes within 25 % of `byteCount`. */
export function createDataGenerator(byteCount: number): DataGenerator {
  const variants = Array.from({ length: VARIANT_COUNT }, (_, variant) =>
    Buffer.from(generateFields(byteCount, variant)),
  );
  return (eventNumber, prefix, suffix) => {
    const start = `${prefix}{${EVENT_NUMBER_PREFIX}${String(eventNumber).padStart(EVENT_NUMBER_DIGITS, '0')},`;
    const fields = variants[eventNumber % VARIANT_COUNT]!;
    const buffer = Buffer.allocUnsafe(start.length + fields.length + suffix.length);
    buffer.write(start, 'latin1');
    buffer.set(fields, start.length);
    buffer.write(suffix, start.length + fields.length, 'latin1');
    return buffer;
  };
}
