import { SegmentedControl, Stack } from '@mantine/core';
import { useState } from 'react';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { DescriptionList, Page, Panel } from '../ui/page.tsx';
import { CodeList } from '../ui/tag.tsx';
import {
  type Algorithm,
  getEd25519Prefix,
  getSignedContent,
  generateNodeSnippet,
  generatePythonSnippet,
  usesDigest,
} from './snippets.ts';

const RUNTIMES = {
  'Node.js': { file: 'verify-webhook.mjs', language: 'javascript', generateSnippet: generateNodeSnippet },
  Python: { file: 'verify_webhook.py', language: 'python', generateSnippet: generatePythonSnippet },
} as const;

const ALGORITHMS: { value: Algorithm; label: string }[] = [
  { value: 'hmac', label: 'HMAC' },
  { value: 'ed25519', label: 'Ed25519' },
];

const formatTemplate = (template: string) => template.replaceAll(/\$\{(\w+)\}/g, '<$1>');

export function VerificationPage() {
  const t = useMessages().verification;
  const title = useMessages().sections.signatures;
  const format = useFormats();
  const { contract, hasFeature } = useScope();
  const { signature, retry, rotation } = contract;
  const [runtime, setRuntime] = useState<keyof typeof RUNTIMES>('Node.js');
  const [algorithm, setAlgorithm] = useState<Algorithm>('hmac');
  const { file, language, generateSnippet } = RUNTIMES[runtime];
  const isHmac = algorithm === 'hmac';
  const prefix = isHmac ? signature.prefix : getEd25519Prefix(signature);
  const ed25519Name = usesDigest(signature, algorithm) ? 'SHA-256 + Ed25519' : 'Ed25519';

  const selectors = (
    <>
      {hasFeature('signing') && (
        <SegmentedControl
          size="xs"
          aria-label={t.algorithm}
          data={ALGORITHMS}
          value={algorithm}
          onChange={setAlgorithm}
        />
      )}
      <SegmentedControl
        size="xs"
        aria-label={t.runtime}
        data={['Node.js', 'Python'] as const}
        value={runtime}
        onChange={setRuntime}
      />
    </>
  );
  return (
    <Page title={title} intro={t.intro}>
      <div className="columns">
        <Panel title={t.code} actions={selectors}>
          <CodeBlock
            label={file}
            language={language}
            code={generateSnippet(signature, algorithm, t.snippetComments)}
          />
        </Panel>
        <Stack gap="lg">
          <Panel title={t.format}>
            <DescriptionList
              labelWidth={96}
              items={[
                [t.header, <code key="header">{signature.header}</code>],
                [
                  t.value,
                  <code key="value">
                    {formatTemplate(
                      signature.value.replace('${signatures}', () => `${prefix}<${signature.encoding}>`),
                    )}
                  </code>,
                ],
                [
                  t.content,
                  <code key="content">{formatTemplate(getSignedContent(signature, algorithm))}</code>,
                ],
                [t.algorithm, isHmac ? `HMAC-${signature.hash.toUpperCase()}` : ed25519Name],
                [t.key, isHmac && t.keys[signature.key]],
                [
                  t.rotation,
                  rotation.overlapMs > 0 ? t.overlap(format.duration(rotation.overlapMs)) : t.noOverlap,
                ],
              ]}
            />
          </Panel>
          <Panel title={t.responding}>
            <DescriptionList
              labelWidth={96}
              items={[
                [t.timeout, t.timeoutHint(format.duration(contract.timeoutMs))],
                [
                  t.retries,
                  retry.delaysMs.length > 0 ? <RetryDelays delaysMs={retry.delaysMs} /> : t.noRetries,
                ],
                [t.duplicates, t.duplicatesHint],
                [t.testEvent, <CodeList key="test" names={[contract.testType]} />],
              ]}
            />
          </Panel>
        </Stack>
      </div>
    </Page>
  );
}

function RetryDelays({ delaysMs }: { delaysMs: number[] }) {
  const format = useFormats();
  return delaysMs
    .map((delay) => format.shortDuration(delay).replaceAll(/,? (?:y |e )?/g, '\u00a0'))
    .join(' → ');
}
