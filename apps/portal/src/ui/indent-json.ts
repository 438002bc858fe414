const TOKEN_PATTERN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Changes only the whitespace between tokens. `JSON.parse` would round large numbers and reorder keys. */
export function indentJson(json: string): string {
  let depth = 0;
  const getLineBreak = () => `\n${'  '.repeat(Math.max(depth, 0))}`;
  let output = '';
  for (const [token] of json.matchAll(TOKEN_PATTERN)) {
    if (token === '{' || token === '[') {
      depth++;
      output += token + getLineBreak();
    } else if (token === '}' || token === ']') {
      depth--;
      output += getLineBreak() + token;
    } else {
      output += token === ',' ? token + getLineBreak() : token === ':' ? ': ' : token;
    }
  }
  return output;
}
