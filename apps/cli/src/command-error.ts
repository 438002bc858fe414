/** An expected command failure. Its message is printed without a stack trace, and the exit code is 1. */
export class CommandError extends Error {
  override readonly name = 'CommandError';
}
