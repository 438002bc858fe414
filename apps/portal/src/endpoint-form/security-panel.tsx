import {
  ActionIcon,
  Button,
  Fieldset,
  Group,
  Input,
  Radio,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Text,
  Textarea,
  TextInput,
} from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#lib/client';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { Panel } from '../ui/page.tsx';
import {
  type FormValues,
  getStoredSecretFields,
  type SecretFieldAction,
  SECRET_FIELDS,
  type SecretField,
} from './form-values.ts';

type Props = { form: UseFormReturnType<FormValues> };

const SECRET_FIELD_ACTIONS = ['keep', 'replace', 'remove'] as const;
/** Prevents browsers from storing a secret for autofill or sending it to a spell-check service. */
const SECRET_INPUT_PROPS = { autoComplete: 'off', spellCheck: false, autoCapitalize: 'off' };

export function SecurityPanel({ form, endpoint }: Props & { endpoint: Schemas['Endpoint'] | undefined }) {
  const t = useMessages();
  const { hasFeature } = useScope();
  const stored = getStoredSecretFields(endpoint);
  const enabledFields = SECRET_FIELDS.filter(hasFeature);
  if (enabledFields.length === 0 && !hasFeature('signing')) return null;
  const fields = {
    headers: <HeaderFields form={form} />,
    auth: <OAuthFields form={form} />,
    tls: <TlsFields form={form} />,
  };
  return (
    <Panel title={t.form.security} intro={enabledFields.length > 0 ? t.form.writeOnly : undefined}>
      {hasFeature('signing') && (
        <Radio.Group
          label={t.form.signing}
          description={endpoint && endpoint.signing !== form.values.signing && t.form.signingRotates}
          {...form.getInputProps('signing')}
        >
          <Stack gap="sm" my="xs">
            <Radio value="hmac" label="HMAC" description={t.form.hmacHint} />
            <Radio value="ed25519" label="Ed25519" description={t.form.ed25519Hint} />
          </Stack>
        </Radio.Group>
      )}
      {enabledFields.map((field) => (
        <SecretFieldset key={field} form={form} field={field} isStored={stored[field]}>
          {fields[field]}
        </SecretFieldset>
      ))}
    </Panel>
  );
}

function SecretFieldset({
  form,
  field,
  isStored,
  children,
}: Props & { field: SecretField; isStored: boolean; children: ReactNode }) {
  const t = useMessages();
  const action = form.values.secretActions[field];
  const selectAction = (selectedAction: SecretFieldAction) => {
    form.setFieldValue(`secretActions.${field}`, selectedAction);
    form.clearFieldError(field);
  };
  return (
    <Fieldset legend={t.form[field]}>
      <Stack gap="sm">
        {isStored && (
          <Group justify="space-between" gap="xs">
            <Text size="sm" c="dimmed">
              {t.form.secretActionHints[action]}
            </Text>
            <SegmentedControl
              size="xs"
              aria-label={t.form[field]}
              value={action}
              onChange={selectAction}
              data={SECRET_FIELD_ACTIONS.map((value) => ({ value, label: t.form.secretActions[value] }))}
            />
          </Group>
        )}
        {action === 'replace' && children}
        {form.errors[field] && (
          <Input.Error role="alert" tabIndex={-1} data-field-error>
            {form.errors[field]}
          </Input.Error>
        )}
      </Stack>
    </Fieldset>
  );
}

function HeaderFields({ form }: Props) {
  const t = useMessages();
  return (
    <>
      {form.values.headers.map((_, index) => (
        <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
          {(['name', 'value'] as const).map((property) => (
            <TextInput
              key={property}
              {...SECRET_INPUT_PROPS}
              flex={1}
              aria-label={`${t.form.header[property]} ${index + 1}`}
              placeholder={t.form.header[property]}
              {...form.getInputProps(`headers.${index}.${property}`)}
            />
          ))}
          <ActionIcon
            variant="default"
            size={36}
            aria-label={`${t.form.header.remove} ${index + 1}`}
            onClick={() => form.removeListItem('headers', index)}
          >
            <IconX size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        w="fit-content"
        leftSection={<IconPlus size={14} />}
        onClick={() => form.insertListItem('headers', { name: '', value: '' })}
      >
        {t.form.header.add}
      </Button>
    </>
  );
}

function OAuthFields({ form }: Props) {
  const t = useMessages();
  const getFieldProps = (name: keyof FormValues['auth']) => ({
    ...SECRET_INPUT_PROPS,
    label: t.form.oauth[name],
    ...form.getInputProps(`auth.${name}`),
  });
  return (
    <>
      <TextInput
        {...getFieldProps('tokenUrl')}
        type="url"
        placeholder="https://auth.example.com/oauth/token"
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput {...getFieldProps('clientId')} />
        <TextInput {...getFieldProps('clientSecret')} type="password" autoComplete="new-password" />
        <TextInput {...getFieldProps('scope')} placeholder={t.common.optional} />
        <TextInput {...getFieldProps('audience')} placeholder={t.common.optional} />
      </SimpleGrid>
    </>
  );
}

function TlsFields({ form }: Props) {
  const t = useMessages();
  return (['cert', 'key', 'ca'] as const).map((name) => (
    <Textarea
      key={name}
      {...SECRET_INPUT_PROPS}
      label={t.form[name]}
      placeholder={`-----BEGIN ${name === 'key' ? 'PRIVATE KEY' : 'CERTIFICATE'}-----`}
      classNames={{ input: 'mono' }}
      rows={2}
      resize="vertical"
      {...form.getInputProps(`tls.${name}`)}
    />
  ));
}
