/** Returns the scopes that are in exactly one of the two lists. */
export function getChangedScopes(previous: string[], current: string[]): string[] {
  return [...new Set(previous).symmetricDifference(new Set(current))];
}
