import { use } from 'react';
import type { Schemas } from '#lib/client';
import type { Messages } from '../i18n/en.ts';
import { LocaleContext, findTranslation, useMessages } from '../i18n/locale.ts';
import { Tag, type Variant } from '../ui/tag.tsx';

export type Status = Schemas['Delivery']['status'];
type AttemptOutcome = Pick<Schemas['Attempt'], 'httpStatus' | 'error' | 'errorCode'>;

const VARIANTS: Record<Status, Variant> = {
  delivered: 'success',
  pending: 'warning',
  held: 'info',
  rejected: 'error',
  dead: 'error',
  discarded: 'neutral',
};

export const STATUSES = Object.keys(VARIANTS) as Status[];

/** Error codes whose API message identifies the problem with the certificate, token or request. */
const CODES_WITH_DETAIL = new Set([
  'bad_certificate',
  'tls_failed',
  'oauth_failed',
  'proxy_failed',
  'request_failed',
]);

export function StatusTag({ status }: { status: Status }) {
  return <Tag variant={VARIANTS[status]}>{useMessages().statuses[status]}</Tag>;
}

export function describeOutcome(t: Messages, { httpStatus, error, errorCode }: AttemptOutcome): string {
  if (errorCode !== null && errorCode !== 'http_status')
    return findTranslation(t.failures, errorCode) ?? error ?? errorCode;
  return httpStatus === null ? '—' : `HTTP ${httpStatus}`;
}

export function Outcome({ outcome, detailed }: { outcome: AttemptOutcome; detailed?: boolean }) {
  const summary = describeOutcome(useMessages(), outcome);
  const isEnglish = use(LocaleContext) === 'en';
  const { error, errorCode } = outcome;
  if (!detailed || error === null) return summary;
  if (isEnglish) return error;
  return CODES_WITH_DETAIL.has(errorCode!) ? `${summary} (${error})` : summary;
}
