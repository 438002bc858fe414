import { describe, expect, jest, test } from '@jest/globals';
import { CredentialsRejectedError } from '../errors.ts';
import { signAwsIamToken } from './aws-iam.ts';
import { TokenCache, type TokenSource } from './token-cache.ts';

describe('TokenCache', () => {
  /** The first token is unexpired, but due for renewal. */
  function createCache(renewalError: Error) {
    const source = jest.fn<TokenSource>().mockResolvedValueOnce({ value: 'first', lifetimeMs: 14_000 });
    return new TokenCache(source.mockRejectedValue(renewalError));
  }

  test('returns an unexpired token while its issuer is unavailable', async () => {
    const cache = createCache(new Error('unavailable'));
    expect([await cache.getToken(), await cache.getToken()]).toEqual(['first', 'first']);
  });

  test('throws when the issuer rejects the credentials', async () => {
    const cache = createCache(new CredentialsRejectedError('rejected'));
    await cache.getToken();
    await expect(cache.getToken()).rejects.toThrow('rejected');
  });

  test('does not return an evicted token', async () => {
    const cache = createCache(new Error('unavailable'));
    cache.evictToken(await cache.getToken());
    await expect(cache.getToken()).rejects.toThrow('unavailable');
  });
});

test('an AWS IAM token is a presigned kafka-cluster:Connect URL for the region', async () => {
  const stubCredentials = { accessKeyId: 'STUBKEY', secretAccessKey: 'stub-secret' };
  const { value, lifetimeMs } = await signAwsIamToken('eu-west-1', async () => stubCredentials);
  const url = new URL(Buffer.from(value, 'base64url').toString());
  expect(url.host).toBe('kafka.eu-west-1.amazonaws.com');
  expect(Object.fromEntries(url.searchParams)).toMatchObject({
    Action: 'kafka-cluster:Connect',
    'X-Amz-Credential': expect.stringMatching(/^STUBKEY\/\d{8}\/eu-west-1\/kafka-cluster\//),
  });
  expect(Math.round(lifetimeMs / 60_000)).toBe(15);
});
