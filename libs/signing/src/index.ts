export {
  checkImportedSecret,
  generateSecret,
  MAX_SECRETS,
  derivePublicKey,
  rotateSecrets,
  type SigningAlgorithm,
  type SigningSecret,
} from './secrets.ts';
export {
  BUILT_IN_SIGNATURES,
  resolveDigestPrefix,
  SIGNATURE_DEFAULTS,
  type SignatureSpec,
  supportsEd25519,
} from './signature-spec.ts';
export { createSigner, type Signer } from './signer.ts';
export * from './template-syntax.ts';
export { verifyWebhook, type WebhookToVerify } from './verify.ts';
