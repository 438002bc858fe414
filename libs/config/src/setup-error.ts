/** A configuration or environment error. The CLI prints its message without a stack trace. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}
