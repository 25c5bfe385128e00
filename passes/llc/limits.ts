export const LIMITS = {
  /** For one call of llc, unless `--timeout` or the suite says otherwise. */
  llcSeconds: 300,
  /** Many functions go to llc in batches, and one that takes longer is searched for a function that hangs. */
  testsInBatch: 256,
  batchSeconds: 10,
  /** `gaps` and `fuzz` seek hangs, and wait out each. The built-in llc is slow until V8 has compiled it. */
  gapsSeconds: 2,
  fuzzSeconds: 1,
  builtInFuzzSeconds: 10,
  /** A legalizer that loops may take 100 MB a second. */
  megabytes: 2048,
} as const;

/** The test of a hang gives llc this many times `--timeout`, so that a slow machine does not fail it. */
export const PATIENCE = 5;

/** Goes before llc in such a test, which must end if it is to fail. */
export const timeLimitFor = (timeout: number): string => (timeout > 0 ? `timeout ${PATIENCE * timeout} ` : "");
