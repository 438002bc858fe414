import type { Settings } from '#lib/config';
import { signAwsIamToken } from './auth/aws-iam.ts';
import { requestOAuthToken } from './auth/client-credentials.ts';
import { TokenCache } from './auth/token-cache.ts';
import type { KafkaOptions } from './types.ts';

export function createKafkaOptions(settings: Settings): KafkaOptions {
  const tls = { ca: settings.KAFKA_CA_FILE, cert: settings.KAFKA_CERT_FILE, key: settings.KAFKA_KEY_FILE };
  // Amazon MSK accepts IAM authentication only over TLS.
  const usesTls = settings.KAFKA_TLS || tls.ca || tls.cert || settings.KAFKA_SASL_MECHANISM === 'aws-iam';
  return {
    brokers: settings.KAFKA_BROKERS,
    clientId: settings.AVISO_TOPIC_PREFIX,
    tls: usesTls ? tls : undefined,
    sasl: createSaslOptions(settings),
    replicationFactor: settings.KAFKA_REPLICATION_FACTOR,
  };
}

/** `readSettings` has checked that the settings of the mechanism are present. */
function createSaslOptions(settings: Settings): KafkaOptions['sasl'] {
  const mechanism = settings.KAFKA_SASL_MECHANISM;
  if (!mechanism) return undefined;
  if (mechanism === 'aws-iam') {
    return {
      mechanism: 'oauthbearer',
      tokens: new TokenCache(() => signAwsIamToken(settings.KAFKA_AWS_REGION!)),
    };
  }
  if (mechanism === 'oauthbearer') {
    const credentials = {
      tokenUrl: settings.KAFKA_OAUTH_TOKEN_URL!,
      clientId: settings.KAFKA_OAUTH_CLIENT_ID!,
      clientSecret: settings.KAFKA_OAUTH_CLIENT_SECRET!,
      scope: settings.KAFKA_OAUTH_SCOPE,
    };
    const tokens = new TokenCache(() => requestOAuthToken(credentials));
    return { mechanism, tokens, extensions: settings.KAFKA_OAUTH_EXTENSIONS };
  }
  return { mechanism, username: settings.KAFKA_SASL_USERNAME!, password: settings.KAFKA_SASL_PASSWORD! };
}
