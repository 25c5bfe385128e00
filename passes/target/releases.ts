// What differs between LLVM releases. Other code reads a field of a row, and never branches on a version number.

export interface LlvmRelease {
  /** The one whose programs the row was checked against. */
  readonly version: string;
  /** The key that says whether a function holds a target for exception handling to continue at. */
  readonly ehContinuationKey: "hasEHCatchret" | "hasEHContTarget";
  /** Which operand of SUBREG_TO_REG is the sub-register index. */
  readonly subregToRegIndex: number;
}

const RELEASES = {
  21: { version: "21.1.8", ehContinuationKey: "hasEHContTarget", subregToRegIndex: 3 },
} satisfies Record<number, LlvmRelease>;

/** The one that mirlit reads and prints. */
export const RELEASE: LlvmRelease = RELEASES[21];
