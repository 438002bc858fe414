import { Button, Group, Loader, Text } from '@mantine/core';
import { IconSend } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams } from '../api/queries.ts';
import { Outcome } from '../deliveries/outcome.tsx';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { Callout } from '../ui/callout.tsx';
import { BodyBlock, CodeBlock } from '../ui/code-block.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { ErrorCallout } from '../ui/errors.tsx';

export function TestButton({ endpointId }: { endpointId: string }) {
  const t = useMessages();
  const format = useFormats();
  const api = useApi();
  const { data, error, isIdle, isPending, mutate, reset } = useMutation({
    mutationFn: () => unwrapResponse(api.POST('/v1/endpoints/{id}/test', createIdParams(endpointId))),
  });
  return (
    <>
      <Button variant="default" leftSection={<IconSend size={16} />} onClick={() => mutate()}>
        {t.test.send}
      </Button>
      {!isIdle && (
        <Dialog title={t.test.title} onClose={reset}>
          <Text c="dimmed">{t.test.intro}</Text>
          {isPending && (
            <Group component="output" gap="sm" py="md">
              <Loader size="xs" /> {t.test.pending}
            </Group>
          )}
          <ErrorCallout error={error} />
          {data && (
            <>
              <Callout
                variant={data.ok ? 'success' : 'error'}
                ariaRole="status"
                title={data.ok ? t.test.passed : t.test.failed}
              >
                <Outcome outcome={data} detailed /> · {format.milliseconds(data.durationMs)}
              </Callout>
              <BodyBlock label={t.deliveries.body} body={data.body} />
              {data.response && (
                <CodeBlock label={t.deliveries.response} code={data.response} maxHeight={200} />
              )}
            </>
          )}
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={() => isPending || mutate()}>
              {t.test.resend}
            </Button>
            <Button onClick={reset}>{t.common.done}</Button>
          </Group>
        </Dialog>
      )}
    </>
  );
}
