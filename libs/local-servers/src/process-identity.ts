import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A process id with its start time, since ids alone are reused. */
export interface ProcessIdentity {
  pid: number;
  startedAt: string | undefined;
}

function readStateAndStartTime(pid: number): (string | undefined)[] {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], { encoding: 'utf8' });
    return /^\s*(\S)\S*\s+(.+)/.exec(stdout ?? '')?.slice(1) ?? [];
  }
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [fields[0], fields[19]];
  } catch {
    return [];
  }
}

export function getProcessIdentity(pid: number): ProcessIdentity {
  const [state, startedAt] = readStateAndStartTime(pid);
  return { pid, startedAt: state === 'Z' ? undefined : startedAt };
}

export function isAlive({ pid, startedAt }: ProcessIdentity): boolean {
  return startedAt !== undefined && getProcessIdentity(pid).startedAt === startedAt;
}
