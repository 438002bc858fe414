import type { GenerateAuthTokenFromCredentialOptions } from 'aws-msk-iam-sasl-signer-js';
import type { AccessToken } from './token-cache.ts';

/** Signs a token for Amazon MSK. Credentials come from the AWS SDK's default chain unless a provider is passed. */
export async function signAwsIamToken(
  region: string,
  awsCredentialsProvider?: GenerateAuthTokenFromCredentialOptions['awsCredentialsProvider'],
): Promise<AccessToken> {
  // The AWS SDK is large, so only processes that use this mechanism load it.
  const signer = await import('aws-msk-iam-sasl-signer-js');
  const { token, expiryTime } = await (awsCredentialsProvider
    ? signer.generateAuthTokenFromCredentialsProvider({ region, awsCredentialsProvider })
    : signer.generateAuthToken({ region }));
  // The signer computes `expiryTime` from the system clock, not from the injected one.
  return { value: token, lifetimeMs: expiryTime - Date.now() };
}
