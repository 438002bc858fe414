import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';

/** One sender's results in one run, by label. */
export type Measurements = Record<string, number>;

export const THROUGHPUT_LABEL = 'deliveries/s';

const CLOCK_TICK_MS = 10;

export function getPercentile(values: ArrayLike<number>, fraction: number): number {
  return Float64Array.from(values).sort()[Math.ceil(values.length * fraction) - 1] ?? Number.NaN;
}

/** Unlike `performance.now()`, it is comparable between the processes of one machine. */
export function getMonotonicMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export function getProcessCpuMs(pids: number[]): number {
  return pids.reduce((sum, pid) => {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
    return sum + (Number(fields[11]) + Number(fields[12])) * CLOCK_TICK_MS;
  }, 0);
}

export function getMachineCpuMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);
}

export function getResidentMegabytes(pids: number[]): number {
  return pids.reduce((sum, pid) => {
    const [, kilobytes] = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))!;
    return sum + Number(kilobytes) / 1024;
  }, 0);
}
