export interface ParsedTemplate {
  /** The text before each placeholder, followed by the text after the last. */
  literals: string[];
  names: string[];
}

const PLACEHOLDER = /\$\{([^}]*)\}/;

export const formatPlaceholder = (name: string) => `\${${name}}`;

/** Splits a `${…}` template, without validating it. Signatures and contracts share this syntax. */
export function parseTemplate(template: string): ParsedTemplate {
  const pieces = template.split(PLACEHOLDER);
  return {
    literals: pieces.filter((_, index) => index % 2 === 0),
    names: pieces.filter((_, index) => index % 2 === 1),
  };
}
