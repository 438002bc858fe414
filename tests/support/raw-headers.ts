/** Returns a request's headers in their original case, without the transport's. */
export function getApplicationHeaders({ rawHeaders }: { rawHeaders: string[] }): Record<string, string> {
  const pairs = rawHeaders.flatMap((name, index) => (index % 2 ? [] : [[name, rawHeaders[index + 1]!]]));
  return Object.fromEntries(pairs.filter(([name]) => !/^(host|connection|content-length)$/i.test(name!)));
}
