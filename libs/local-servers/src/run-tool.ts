import { execFile, type ExecFileOptions } from 'node:child_process';
import { promisify, stripVTControlCharacters } from 'node:util';
import { SetupError } from '#lib/config';

/** Returns the line of `output` that most likely states the cause of a failure. */
export function findErrorLine(output: string): string {
  const lines = stripVTControlCharacters(output).trim().split('\n');
  return (lines.find((line) => /error|fatal|exception/i.test(line)) ?? lines.at(-1) ?? '').trim();
}

/** Runs a program to completion and returns its stdout. `purpose` completes "Could not …". */
export async function runTool(
  purpose: string,
  command: string,
  args: string[],
  options: ExecFileOptions = {},
): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { ...options, encoding: 'utf8' })).stdout;
  } catch (error) {
    options.signal?.throwIfAborted();
    const { stdout = '', stderr = '', message } = error as Error & { stdout?: string; stderr?: string };
    throw new SetupError(`Could not ${purpose}: ${findErrorLine(stdout + stderr) || message}`);
  }
}

export function isCommandSuccessful(command: string, args: string[]): Promise<boolean> {
  return promisify(execFile)(command, args).then(
    () => true,
    () => false,
  );
}
