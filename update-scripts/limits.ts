export const LIMITS = {
  /** For one call of llc, unless `--timeout` or the suite says otherwise. */
  llcSeconds: 300,
  llcOutputCharacters: 256 * 1024 * 1024,
} as const;
