const MEBIBYTE = 1024 * 1024;

export const LIMITS = {
  /** Of each stream that goes to the report. The start and the end are kept. */
  reportedOutputBytes: MEBIBYTE,
  /** Of a pipe into or out of a built-in tool, which is held in memory. */
  pipeBytes: 256 * MEBIBYTE,
  /** Of one RUN line after substitution. */
  commandLength: 4 * MEBIBYTE,
  /** Of all a test's RUN lines together. */
  scriptLength: 64 * MEBIBYTE,
  /** Of `%if`, and of parentheses and `!` in a feature expression. */
  nesting: 200,
  /** How long the next command waits for a process that an earlier one left holding the report's output. */
  lingerMilliseconds: 2000,
} as const;
