export const LIMITS = {
  /** For one call of llc, unless `--timeout` or the suite says otherwise. */
  llcSeconds: 300,
  /** Many functions go to llc in batches, and one that takes longer is searched for a function that hangs. */
  testsInBatch: 256,
  batchSeconds: 10,
} as const;
