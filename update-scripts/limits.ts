export const LIMITS = {
  /** For one call of llc, unless `--timeout` or the suite says otherwise. */
  llcSeconds: 300,
  /** Generated tests go to llc in batches, and one that takes longer is searched for a test that hangs. */
  testsInBatch: 256,
  batchSeconds: 10,
  llcOutputCharacters: 256 * 1024 * 1024,
} as const;
