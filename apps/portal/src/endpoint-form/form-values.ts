// Conversions between an endpoint, the form's values and the request body.
import type { Schemas } from '#lib/client';
import type { Messages } from '../i18n/en.ts';

type Endpoint = Schemas['Endpoint'];

export const DEFAULT_CONCURRENCY = 32;
export const SECRET_FIELDS = ['headers', 'auth', 'tls'] as const;
export type SecretField = (typeof SECRET_FIELDS)[number];
/** The action for a write-only field on save. It is always `replace` when no value is stored. */
export type SecretFieldAction = 'keep' | 'replace' | 'remove';

export function getStoredSecretFields(endpoint: Endpoint | undefined): Record<SecretField, boolean> {
  return {
    headers: Boolean(endpoint?.headerNames.length),
    auth: Boolean(endpoint?.authType),
    tls: Boolean(endpoint?.hasClientCertificate || endpoint?.hasPrivateCa),
  };
}

export function getInitialValues(endpoint: Endpoint | undefined) {
  const stored = getStoredSecretFields(endpoint);
  const getDefaultAction = (field: SecretField): SecretFieldAction => (stored[field] ? 'keep' : 'replace');
  return {
    url: endpoint?.url ?? '',
    description: endpoint?.description ?? '',
    removeUrlCredentials: false,
    events: endpoint?.eventTypes ? 'selected' : 'all',
    eventTypes: endpoint?.eventTypes ?? [],
    maxConcurrency: (endpoint?.maxConcurrency ?? '') as number | string,
    rateLimit: (endpoint?.rateLimit ?? '') as number | string,
    ordered: endpoint?.ordered ?? false,
    filter: endpoint?.filter ?? '',
    signing: endpoint?.signing ?? 'hmac',
    secretActions: {
      headers: getDefaultAction('headers'),
      auth: getDefaultAction('auth'),
      tls: getDefaultAction('tls'),
    },
    headers: (endpoint?.headerNames ?? []).map((name) => ({ name, value: '' })),
    auth: { tokenUrl: '', clientId: '', clientSecret: '', scope: '', audience: '' },
    tls: { cert: '', key: '', ca: '' },
  };
}

export type FormValues = ReturnType<typeof getInitialValues>;

/** Returns the non-blank `fields`, trimmed, or null if all are blank. */
function omitBlankFields<Fields extends Record<string, string>>(fields: Fields): Fields | null {
  const entries = Object.entries(fields).flatMap(([name, text]) =>
    text.trim() ? [[name, text.trim()]] : [],
  );
  return entries.length > 0 ? (Object.fromEntries(entries) as Fields) : null;
}

export function validateForm(t: Messages, values: FormValues, stored: Record<SecretField, boolean>) {
  const { url, events, eventTypes, secretActions, headers, auth, tls } = values;
  const fieldErrors: Record<string, string> = {};
  const requireField = (field: string, text: string) => {
    if (!text.trim()) fieldErrors[field] = t.form.required;
  };
  requireField('url', url);
  if (events === 'selected' && eventTypes.length === 0) fieldErrors.eventTypes = t.form.eventTypeRequired;

  if (secretActions.headers === 'replace') {
    const names = headers.map(({ name }) => name.trim().toLowerCase());
    for (const [index, header] of headers.entries()) {
      if (!omitBlankFields(header)) continue;
      requireField(`headers.${index}.name`, header.name);
      requireField(`headers.${index}.value`, header.value);
      if (names[index] && names.indexOf(names[index]) < index)
        fieldErrors[`headers.${index}.name`] = t.form.duplicateHeader;
    }
  }
  // A blank replacement would delete the stored value, which requires the explicit `remove` action.
  if (secretActions.auth === 'replace' && (stored.auth || omitBlankFields(auth))) {
    for (const field of ['tokenUrl', 'clientId', 'clientSecret'] as const)
      requireField(`auth.${field}`, auth[field]);
  }
  if (
    secretActions.tls === 'replace' &&
    (tls.cert.trim() || tls.key.trim() || (stored.tls && !tls.ca.trim()))
  ) {
    for (const field of ['cert', 'key'] as const) requireField(`tls.${field}`, tls[field]);
  }
  return fieldErrors;
}

export function toRequestBody(values: FormValues): Schemas['NewEndpoint'] {
  const { maxConcurrency, rateLimit, secretActions } = values;
  const applySecretAction = <Value>(field: SecretField, value: Value) =>
    ({ keep: undefined, replace: value, remove: null })[secretActions[field]];
  const headers = values.headers.flatMap((header) => omitBlankFields(header) ?? []);
  const auth = omitBlankFields(values.auth);
  return {
    url: values.url.trim(),
    description: values.description.trim() || null,
    eventTypes: values.events === 'all' ? null : values.eventTypes,
    maxConcurrency: maxConcurrency === '' ? DEFAULT_CONCURRENCY : Number(maxConcurrency),
    rateLimit: rateLimit === '' ? null : Number(rateLimit),
    ordered: values.ordered,
    filter: values.filter.trim() || null,
    signing: values.signing,
    headers: applySecretAction(
      'headers',
      headers.length > 0 ? Object.fromEntries(headers.map(({ name, value }) => [name, value])) : null,
    ),
    auth: applySecretAction('auth', auth && { type: 'oauth2' as const, ...auth }),
    tls: applySecretAction('tls', omitBlankFields(values.tls)),
  };
}

/** Includes only the modified fields, so that saving doesn't overwrite concurrent changes to the others. */
export function toPatchBody(values: FormValues, endpoint: Endpoint): Schemas['EndpointChanges'] {
  const initialBody: Record<string, unknown> = toRequestBody(getInitialValues(endpoint));
  const changed = Object.entries(toRequestBody(values)).filter(
    ([field, value]) => JSON.stringify(value) !== JSON.stringify(initialBody[field]),
  );
  return { ...Object.fromEntries(changed), ...(values.removeUrlCredentials && { urlCredentials: null }) };
}
