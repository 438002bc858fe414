import { z } from 'zod';
import { settingsSchema } from './settings.ts';

const INTRODUCTION = `<!-- Generated from libs/config/src/settings.ts by \`npm run generate:settings\`. -->

# Settings

Settings are environment variables. Give every service of an installation the same values, except that a service requires
only the keys that it uses. A blank value counts as unset, and all invalid settings are reported together at startup.
Timeouts, retries and retention belong to a [contract](contracts/writing.md).

| Setting | Default | Description |
| --- | --- | --- |
`;

function formatDefault(schema: z.ZodType): string {
  if (!schema.safeParse(undefined).success) return '**required**';
  const value = schema instanceof z.ZodPrefault && (schema.def.defaultValue as string);
  return value ? `\`${value}\`` : '';
}

/** The text of docs/settings.md. */
export function renderSettingsPage(): string {
  const rows = Object.entries(settingsSchema.shape).map(
    ([name, schema]) => `| \`${name}\` | ${formatDefault(schema)} | ${schema.description} |\n`,
  );
  return INTRODUCTION + rows.join('');
}
