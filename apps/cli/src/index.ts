import { program } from './program.ts';

/** Errors that are printed without a stack trace. Matched by name, so that `--help` loads no library. */
const USER_ERROR_NAMES = ['SetupError', 'ContractError', 'CommandError'];

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (!Error.isError(error) || !USER_ERROR_NAMES.includes(error.name)) throw error;
  for (const line of error.message.split('\n')) console.error(`aviso: ${line}`);
  process.exitCode = 1;
}
