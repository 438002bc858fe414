import { formatPlaceholder, parseTemplate } from './template-syntax.ts';

type RenderTemplate = (eventId: string, timestamp: string) => string;

function compileTemplate(template: string): RenderTemplate {
  const { literals, names } = parseTemplate(template);
  return (eventId, timestamp) => {
    let text = literals[0]!;
    for (const [index, name] of names.entries()) {
      const value = name === 'eventId' ? eventId : name === 'timestamp' ? timestamp : formatPlaceholder(name);
      text += value + literals[index + 1]!;
    }
    return text;
  };
}

/** Compiles the text before and after `placeholder` separately, so that a body is signed without being copied. */
export function compileSplitTemplate(
  template: string,
  placeholder: '${body}' | '${signatures}',
): { renderBefore: RenderTemplate; renderAfter: RenderTemplate } {
  const [before = '', after = ''] = template.split(placeholder);
  return { renderBefore: compileTemplate(before), renderAfter: compileTemplate(after) };
}
