import { Checkbox, SimpleGrid, Stack, TagsInput } from '@mantine/core';
import { useEventTypes } from '../api/queries.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { QueryResult } from '../ui/errors.tsx';

interface EventPickerProps {
  /** Event types, and patterns such as `order.*`. */
  value: string[];
  onChange: (value: string[]) => void;
}

export function EventPicker({ value, onChange }: EventPickerProps) {
  const t = useMessages();
  const { contract } = useScope();
  return (
    <QueryResult query={useEventTypes()}>
      {(entries) => {
        const options = entries.filter(({ announcement }) => !announcement);
        const isInCatalog = (type: string) => entries.some((entry) => entry.type === type);
        const patterns = value.filter((type) => !isInCatalog(type));
        const toggleType = (type: string) =>
          onChange(value.includes(type) ? value.filter((other) => other !== type) : [...value, type]);
        return (
          <Stack>
            {options.length > 0 && (
              <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="sm">
                {options.map(({ type, description }) => (
                  <Checkbox
                    key={type}
                    label={<code>{type}</code>}
                    description={description}
                    checked={value.includes(type)}
                    onChange={() => toggleType(type)}
                  />
                ))}
              </SimpleGrid>
            )}
            {(contract.catalog.open || patterns.length > 0) && (
              <TagsInput
                label={t.catalog.patterns}
                description={t.catalog.patternsHint}
                splitChars={[',', ' ', '\n']}
                value={patterns}
                onChange={(inputPatterns) =>
                  onChange([...new Set([...value.filter(isInCatalog), ...inputPatterns])])
                }
              />
            )}
          </Stack>
        );
      }}
    </QueryResult>
  );
}
