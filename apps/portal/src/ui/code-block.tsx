import { Group, Switch, Text } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { type ParseOptions, SugarHigh, tokenize } from 'sugar-high/core';
import * as javascript from 'sugar-high/lang/javascript';
import * as json from 'sugar-high/lang/json';
import * as python from 'sugar-high/lang/python';
import { useMessages } from '../i18n/locale.ts';
import { CopyIcon } from './copy.tsx';
import { indentJson } from './indent-json.ts';

const LANGUAGES = { javascript: javascript as ParseOptions, json, python };
/** Longer code is not highlighted, because one element per token makes rendering slow. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;

function highlightCode(code: string, language: keyof typeof LANGUAGES | undefined): ReactNode {
  if (!language || code.length > MAX_HIGHLIGHTED_LENGTH) return code;
  return tokenize(code, LANGUAGES[language]).map(([type, text], index) => (
    <span key={index} data-token={SugarHigh.TokenTypes[type]}>
      {text}
    </span>
  ));
}

interface CodeBlockProps {
  label: string;
  code: string;
  language?: keyof typeof LANGUAGES;
  /** The text that the copy button writes to the clipboard. Defaults to `code`. */
  copyValue?: string;
  controls?: ReactNode;
  maxHeight?: number;
}

export function CodeBlock({ label, code, language, copyValue = code, controls, maxHeight }: CodeBlockProps) {
  const content = useMemo(() => highlightCode(code, language), [code, language]);
  return (
    <figure className="code-block" aria-label={label}>
      <Group component="figcaption" justify="space-between" gap="xs" wrap="nowrap">
        <Text size="xs" fw={600} c="dimmed">
          {label}
        </Text>
        <Group gap="sm" wrap="nowrap">
          {controls}
          <CopyIcon value={copyValue} name={label} />
        </Group>
      </Group>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A scrollable region must be focusable. */}
      <pre tabIndex={0} data-language={language} style={{ maxHeight }}>
        {content}
      </pre>
    </figure>
  );
}

/** A request body with an indentation toggle. The copy button always copies the unmodified `body`. */
export function BodyBlock({
  label,
  body,
  defaultIndented = false,
}: {
  label: string;
  body: string;
  defaultIndented?: boolean;
}) {
  const t = useMessages();
  const [isIndented, setIndented] = useState(defaultIndented);
  return (
    <CodeBlock
      label={label}
      language="json"
      code={isIndented ? indentJson(body) : body}
      copyValue={body}
      maxHeight={400}
      controls={
        <Switch
          size="xs"
          label={t.common.indent}
          checked={isIndented}
          onChange={(event) => setIndented(event.currentTarget.checked)}
        />
      }
    />
  );
}
