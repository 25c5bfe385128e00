// Public types. This file imports nothing, so that a user's compiler reads none of our inner ones, which need Node's.

export type SuitePaths = string | URL | readonly (string | URL)[];

/** Each has the meaning of the command-line option of that name. */
export interface SuiteOptions {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly params?: Readonly<Record<string, string>>;
  readonly path?: readonly string[];
  readonly buildDir?: string;
  readonly llc?: string;
  readonly filecheck?: string;
  readonly llvmSrc?: string;
  readonly llvmVersion?: number;
  readonly filter?: string;
  readonly filterOut?: string;
  readonly workers?: number;
  /** For each test, in seconds. */
  readonly timeout?: number;
}
