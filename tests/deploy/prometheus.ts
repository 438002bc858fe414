import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { findFreePort } from '#lib/local-servers';
import { ROOT } from '../support/program.ts';
import { readProjectFile, spawnTool } from './files.ts';

/** Prometheus on loopback with the shippedConfig job and rules, scraping `targets` every second. */
export async function startPrometheus(directory: string, targets: string[]) {
  const shippedConfig = parse(readProjectFile('deploy/prometheus/prometheus.yml'));
  const config = join(directory, 'prometheus.yml');
  writeFileSync(
    config,
    stringify({
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      rule_files: shippedConfig.rule_files.map((name) => join(ROOT, 'deploy/prometheus', name)),
      scrape_configs: [{ job_name: shippedConfig.scrape_configs[0].job_name, static_configs: [{ targets }] }],
    }),
  );
  const address = `127.0.0.1:${await findFreePort()}`;
  const server = spawnTool(
    'prometheus',
    `--config.file=${config}`,
    `--storage.tsdb.path=${join(directory, 'tsdb')}`,
    `--web.listen-address=${address}`,
  );
  await server.waitForOutput(/Server is ready/);

  async function get(path: string) {
    const body = await (await fetch(`http://${address}/api/v1/${path}`)).json();
    if (body.status !== 'success') throw new Error(`${decodeURIComponent(path)}: ${body.error}`);
    return body.data;
  }
  const query = async (text: string) => (await get(`query?query=${encodeURIComponent(text)}`)).result;
  return { get, query, stop: () => server.stop() };
}
