// Generates a receiver's verification code from a contract's `signature` block.
import type { Schemas } from '#lib/client';

type Signature = Schemas['Contract']['signature'];
export type Algorithm = Schemas['Endpoint']['signing'];

/** Comments in the generated code, in the user's language. */
export interface SnippetComments {
  rawBody: string;
  recent: string;
  anySignature: string;
}

const TOLERANCE_SECONDS = 300;
const PUBLIC_KEY_PREFIX = 'whpk_';

/** Maps the literal text of `template` with `mapLiteral`, and each `${name}` with `mapPlaceholder`. */
function transformTemplate(
  template: string,
  mapLiteral: (text: string) => string,
  mapPlaceholder: (name: string) => string,
) {
  return template
    .split(/\$\{(\w+)\}/)
    .map((segment, index) => (index % 2 === 0 ? mapLiteral(segment) : mapPlaceholder(segment)))
    .join('');
}

/** A regular expression for the header value, valid in JavaScript and Python, and its group names. */
function buildValuePattern({ value }: Signature, quote: string) {
  const groups = [...value.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => name!);
  const pattern = transformTemplate(
    value,
    (text) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(quote, `\\${quote}`),
    (name) => (name === 'timestamp' ? '([0-9]+)' : '(.+)'),
  );
  return { pattern, groups, isPlain: value === '${signatures}' };
}

/** Whether the receiver verifies the Ed25519 signature of a digest that covers the endpoint id. */
export const usesDigest = (spec: Signature, algorithm: Algorithm) =>
  algorithm === 'ed25519' && spec.ed25519DigestPrefix !== null;

export const getSignedContent = (spec: Signature, algorithm: Algorithm) =>
  (usesDigest(spec, algorithm) ? '${endpointId}.' : '') + spec.content;

export const getEd25519Prefix = (spec: Signature) => spec.ed25519DigestPrefix ?? spec.ed25519Prefix ?? '';

const escapeString = (text: string) => JSON.stringify(text).slice(1, -1);

/** Omits `false`, null and empty arrays, which represent lines that the contract doesn't need. */
const joinLines = (lines: (string | false | null | string[])[]) =>
  `${lines.flatMap((line) => (line === false || line === null ? [] : line)).join('\n')}\n`;

export function generateNodeSnippet(
  spec: Signature,
  algorithm: Algorithm,
  comments: SnippetComments,
): string {
  const quoteString = (text: string) => `'${escapeString(text).replaceAll("'", "\\'")}'`;
  const generateHeaderLookup = (name: string) => `headers[${quoteString(name.toLowerCase())}] ?? ''`;
  const { pattern, groups, isPlain } = buildValuePattern(spec, '/');
  const parts = getSignedContent(spec, algorithm)
    .split('${body}')
    .map((template) => {
      const text = transformTemplate(
        template,
        (literal) => escapeString(literal).replaceAll('`', '\\`'),
        (name) => `\${${name}}`,
      );
      return template && `Buffer.from(\`${text}\`)`;
    });
  const secret = algorithm === 'hmac' ? 'secret' : 'publicKey';
  const generateBase64Decode = (prefix: string) =>
    `Buffer.from(${secret}${prefix && `.slice(${secret}.startsWith(${quoteString(prefix)}) ? ${prefix.length} : 0)`}, 'base64')`;
  const splitExpression = `signatures.split(${quoteString(spec.separator)})`;
  const ed25519Prefix = getEd25519Prefix(spec);
  const isDigest = usesDigest(spec, algorithm);

  return joinLines([
    `import { ${algorithm === 'hmac' ? 'createHmac, timingSafeEqual' : `createPublicKey, ${isDigest ? 'hash, ' : ''}verify`} } from 'node:crypto';`,
    '',
    `// ${comments.rawBody}`,
    `export function verifyWebhook(${secret}, headers, body${isDigest ? ', endpointId' : ''}) {`,
    `  if (!${secret}) throw new Error('${secret} is empty');`,
    isPlain
      ? `  const signatures = ${generateHeaderLookup(spec.header)};`
      : [
          `  const match = /^${pattern}$/.exec(${generateHeaderLookup(spec.header)});`,
          '  if (!match) return false;',
          `  const [, ${groups.join(', ')}] = match;`,
        ],
    spec.idHeader && `  const eventId = ${generateHeaderLookup(spec.idHeader)};`,
    spec.timestampHeader && `  const timestamp = ${generateHeaderLookup(spec.timestampHeader)};`,
    spec.content.includes('${timestamp}') && [
      '',
      `  // ${comments.recent}`,
      `  const isRecent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= ${TOLERANCE_SECONDS};`,
      '  if (!isRecent) return false;',
    ],
    '',
    `  const signed = ${parts.some(Boolean) ? `Buffer.concat([${[parts[0], 'Buffer.from(body)', parts[1]].filter(Boolean).join(', ')}])` : 'Buffer.from(body)'};`,
    algorithm === 'hmac'
      ? [
          spec.key === 'base64' ? [`  const key = ${generateBase64Decode(spec.secretPrefix)};`] : [],
          `  const digest = createHmac('${spec.hash}', ${spec.key === 'base64' ? 'key' : 'secret'}).update(signed).digest('${spec.encoding}');`,
          `  const expected = Buffer.from(${spec.prefix && `${quoteString(spec.prefix)} + `}digest);`,
          '',
          `  // ${comments.anySignature}`,
          `  return ${splitExpression}.some((signature) => {`,
          '    const given = Buffer.from(signature);',
          '    return given.length === expected.length && timingSafeEqual(given, expected);',
          '  });',
        ].flat()
      : [
          `  const x = Buffer.from(publicKey.slice('${PUBLIC_KEY_PREFIX}'.length), 'base64').toString('base64url');`,
          "  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });",
          ...(isDigest ? ["  const digest = hash('sha256', signed, 'buffer');"] : []),
          '',
          `  // ${comments.anySignature}`,
          `  return ${splitExpression}.some((signature) => {`,
          `    if (!signature.startsWith(${quoteString(ed25519Prefix)})) return false;`,
          `    return verify(null, ${isDigest ? 'digest' : 'signed'}, key, Buffer.from(signature.slice(${ed25519Prefix.length}), '${spec.encoding}'));`,
          '  });',
        ],
    '}',
  ]);
}

export function generatePythonSnippet(
  spec: Signature,
  algorithm: Algorithm,
  comments: SnippetComments,
): string {
  const quoteString = (text: string) => JSON.stringify(text);
  const generateHeaderLookup = (name: string) => `headers.get(${quoteString(name.toLowerCase())}, "")`;
  const { pattern, groups, isPlain } = buildValuePattern(spec, '"');
  const parts = getSignedContent(spec, algorithm)
    .split('${body}')
    .map((template) => {
      const text = transformTemplate(
        template,
        (literal) => escapeString(literal).replaceAll(/[{}]/g, '$&$&'),
        (name) => `{${name.replace(/Id$/, '_id')}}`,
      );
      return template && `f"${text}".encode()`;
    });
  const isHmac = algorithm === 'hmac';
  const signsTimestamp = spec.content.includes('${timestamp}');
  const isBase64 = spec.encoding === 'base64';
  const secret = isHmac ? 'secret' : 'public_key';
  const generateBase64Decode = (prefix: string) =>
    `base64.b64decode(${secret}${prefix && `.removeprefix(${quoteString(prefix)})`} + "==")`;
  const splitExpression = `signatures.split(${quoteString(spec.separator)})`;
  const ed25519Prefix = quoteString(getEd25519Prefix(spec));
  const isDigest = usesDigest(spec, algorithm);

  return joinLines([
    (isBase64 || !isHmac || spec.key === 'base64') && 'import base64',
    isDigest && 'import hashlib',
    isHmac && 'import hmac',
    (!isPlain || spec.timestampHeader !== null) && 'import re',
    signsTimestamp && 'import time',
    !isHmac && [
      '',
      'from cryptography.exceptions import InvalidSignature',
      'from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey',
    ],
    '',
    '',
    `# ${comments.rawBody}`,
    `def verify_webhook(${secret}: str, headers, body: bytes${isDigest ? ', endpoint_id: str' : ''}) -> bool:`,
    `    if not ${secret}:`,
    `        raise ValueError("${secret} is empty")`,
    '    headers = {name.lower(): value for name, value in headers.items()}',
    isPlain
      ? `    signatures = ${generateHeaderLookup(spec.header)}`
      : [
          `    match = re.fullmatch(r"${pattern}", ${generateHeaderLookup(spec.header)})`,
          '    if not match:',
          '        return False',
          `    ${groups.join(', ')} = match.${groups.length > 1 ? 'groups()' : 'group(1)'}`,
        ],
    spec.idHeader && `    event_id = ${generateHeaderLookup(spec.idHeader)}`,
    spec.timestampHeader !== null && [
      `    timestamp = ${generateHeaderLookup(spec.timestampHeader)}`,
      '    if not re.fullmatch(r"[0-9]+", timestamp):',
      '        return False',
    ],
    signsTimestamp && [
      '',
      `    # ${comments.recent}`,
      `    if abs(time.time() - float(timestamp)) > ${TOLERANCE_SECONDS}:`,
      '        return False',
    ],
    '',
    `    signed = ${[parts[0], 'body', parts[1]].filter(Boolean).join(' + ')}`,
    isHmac
      ? [
          `    key = ${spec.key === 'base64' ? generateBase64Decode(spec.secretPrefix) : 'secret.encode()'}`,
          `    digest = hmac.digest(key, signed, "${spec.hash}")`,
          `    expected = ${spec.prefix && `${quoteString(spec.prefix)} + `}${isBase64 ? 'base64.b64encode(digest).decode()' : 'digest.hex()'}`,
          '',
          `    # ${comments.anySignature}`,
          '    return any(',
          '        hmac.compare_digest(signature.encode(), expected.encode())',
          `        for signature in ${splitExpression}`,
          '    )',
        ]
      : [
          `    key = Ed25519PublicKey.from_public_bytes(${generateBase64Decode(PUBLIC_KEY_PREFIX)})`,
          ...(isDigest ? ['    digest = hashlib.sha256(signed).digest()'] : []),
          '',
          `    # ${comments.anySignature}`,
          `    for signature in ${splitExpression}:`,
          '        try:',
          `            key.verify(${isBase64 ? 'base64.b64decode' : 'bytes.fromhex'}(signature.removeprefix(${ed25519Prefix})), ${isDigest ? 'digest' : 'signed'})`,
          '            return True',
          '        except (InvalidSignature, ValueError):',
          '            continue',
          '    return False',
        ],
  ]);
}
