import type { ReactNode } from 'react';

export type Variant = 'success' | 'error' | 'warning' | 'info' | 'neutral';

export function Tag({ variant, children }: { variant: Variant; children: ReactNode }) {
  return (
    <span className="tag" data-color-variant={variant}>
      {children}
    </span>
  );
}

/** A list of identifiers, such as event types or scopes. Those after the first `max` appear as a count. */
export function CodeList({ names, max = Infinity }: { names: readonly string[]; max?: number }) {
  if (names.length === 0) return '—';
  return (
    <span className="code-list">
      {names.slice(0, max).map((name) => (
        <code key={name}>{name}</code>
      ))}
      {names.length > max && <span title={names.slice(max).join(', ')}>+{names.length - max}</span>}
    </span>
  );
}
