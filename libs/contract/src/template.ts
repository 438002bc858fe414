import { formatPlaceholder, type ParsedTemplate, parseTemplate } from '#lib/signing';
import { ContractKeyError } from './contract-error.ts';

export { formatPlaceholder, parseTemplate };

/** Literal text, or a function that returns a placeholder's value. */
export type TemplatePart<Input> = string | ((input: Input) => string);
export type Placeholders<Input> = Record<string, (input: Input) => string>;

/** Returns the placeholder's name if `template` consists of one placeholder, and null otherwise. */
export function getSolePlaceholder(template: string): string | null {
  const { literals, names } = parseTemplate(template);
  return names.length === 1 && literals.join('') === '' ? names[0]! : null;
}

/** Parses the template at the contract key `key`. Throws ContractKeyError for a name outside `allowedNames`. */
export function validateTemplate(
  key: string,
  template: string,
  allowedNames: readonly string[],
): ParsedTemplate {
  const parsed = parseTemplate(template);
  const invalidName = parsed.names.find((name) => !allowedNames.includes(name));
  if (invalidName !== undefined) {
    const choices = allowedNames.map(formatPlaceholder).join(', ');
    throw new ContractKeyError(
      key,
      `${formatPlaceholder(invalidName)} is not available here; use ${choices}`,
    );
  }
  if (parsed.literals.at(-1)!.includes('${'))
    throw new ContractKeyError(key, 'a placeholder has no closing }');
  return parsed;
}

export function compileTemplateParts<Input>(
  key: string,
  template: string,
  placeholders: Placeholders<Input>,
): TemplatePart<Input>[] {
  const { literals, names } = validateTemplate(key, template, Object.keys(placeholders));
  return [literals[0]!, ...names.flatMap((name, index) => [placeholders[name]!, literals[index + 1]!])];
}

/** Returns a function that renders `parts`. Adjacent literals are concatenated in advance. */
export function createRenderer<Input>(parts: readonly TemplatePart<Input>[]): (input: Input) => string {
  const merged: TemplatePart<Input>[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    if (typeof part === 'string' && typeof last === 'string') merged[merged.length - 1] = last + part;
    else if (part !== '') merged.push(part);
  }
  return (input) => {
    let text = '';
    for (const part of merged) text += typeof part === 'string' ? part : part(input);
    return text;
  };
}
