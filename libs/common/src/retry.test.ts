import { expect, test } from '@jest/globals';
import { retryWithBackoff } from './retry.ts';

const alwaysFail = (failureCount) => Promise.reject(new Error(`failure ${failureCount + 1}`));

test('returns the first successful result', async () => {
  const operation = async (failureCount) => (failureCount < 2 ? alwaysFail(failureCount) : failureCount);
  expect(await retryWithBackoff(operation, { initialDelayMs: 1 })).toBe(2);
});

test.each([
  ['maxAttempts is reached', { maxAttempts: 3 }, 'failure 3'],
  ['an error is not retriable', { isRetriable: ({ message }) => message === 'failure 1' }, 'failure 2'],
  ['timeoutMs has elapsed', { timeoutMs: -1 }, 'failure 1'],
  ['the signal is aborted', { signal: AbortSignal.abort() }, 'failure 1'],
])('throws the last error when %s', async (_, options, expectedMessage) => {
  await expect(retryWithBackoff(alwaysFail, { initialDelayMs: 0, ...options })).rejects.toThrow(
    expectedMessage,
  );
});

test('an abort during the delay prevents the next attempt', async () => {
  const options = { initialDelayMs: 3_600_000, signal: AbortSignal.timeout(10) };
  await expect(retryWithBackoff(alwaysFail, options)).rejects.toThrow('failure 1');
});

test('onRetry receives only the errors that are retried', async () => {
  const messages = [];
  const onRetry = ({ message }) => messages.push(message);
  await retryWithBackoff(alwaysFail, { initialDelayMs: 0, maxAttempts: 3, onRetry }).catch(() => {});
  expect(messages).toEqual(['failure 1', 'failure 2']);
});
