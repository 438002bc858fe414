import { notifications } from '@mantine/notifications';
import { useMutation, useQueryClient } from '@tanstack/react-query';

export function showNotification(message: string): void {
  notifications.show({ message, withCloseButton: false, withBorder: true, role: 'status' });
}

/** A mutation that invalidates every query when it succeeds. */
export function useApiMutation<Result, Input = void>(
  mutationFn: (input: Input) => Promise<Result>,
  { successMessage, onSuccess }: { successMessage?: string; onSuccess?: (result: Result) => void } = {},
) {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn,
    onSuccess: (result) => {
      onSuccess?.(result);
      if (successMessage) showNotification(successMessage);
      void queryClient.invalidateQueries();
    },
  });
}

export type ApiMutation = Pick<ReturnType<typeof useApiMutation>, 'isPending' | 'error'> & {
  mutate: () => void;
};
