export const LIMITS = {
  /** For one call of llc, unless `--timeout` or the suite says otherwise. */
  llcSeconds: 300,
  /** Many functions go to llc in batches, and one that takes longer is searched for a function that hangs. */
  testsInBatch: 256,
  batchSeconds: 10,
} as const;

const MEGABYTES = 2048;

/** For the commands that seek hangs. A legalizer that loops may take 100 MB a second. */
export const MEMORY_OPTION = {
  kind: "integer",
  valueName: "MB",
  help: `Likewise once it holds this much memory (${MEGABYTES})`,
  initial: MEGABYTES,
} as const;

/** The test of a hang gives llc this many times `--timeout`, so that a slow machine does not fail it. */
export const PATIENCE = 5;

/** Goes before llc in such a test, which must end if it is to fail. */
export const timeLimitFor = (timeout: number): string => (timeout > 0 ? `timeout ${PATIENCE * timeout} ` : "");
