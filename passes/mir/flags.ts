/** Bits of `Instruction.flags`. */
export const Flag = {
  FrameSetup: 1 << 0,
  FrameDestroy: 1 << 1,
  BundledWithPrevious: 1 << 2,
  BundledWithNext: 1 << 3,
  NoNaNs: 1 << 4,
  NoInfs: 1 << 5,
  NoSignedZeros: 1 << 6,
  AllowReciprocal: 1 << 7,
  Contract: 1 << 8,
  ApproximateFunctions: 1 << 9,
  Reassociate: 1 << 10,
  NoUnsignedWrap: 1 << 11,
  NoSignedWrap: 1 << 12,
  Exact: 1 << 13,
  NoFPExcept: 1 << 14,
  NoMerge: 1 << 15,
  Unpredictable: 1 << 16,
  NoConvergent: 1 << 17,
  NonNegative: 1 << 18,
  Disjoint: 1 << 19,
  NoUnsignedSignedWrap: 1 << 20,
  SameSign: 1 << 21,
  InBounds: 1 << 22,
  LiveRangeSplit: 1 << 23,
} as const;

/** By MIR keyword, in the order that they print. */
export const FLAG_KEYWORDS: ReadonlyMap<string, number> = new Map([
  ["frame-setup", Flag.FrameSetup],
  ["frame-destroy", Flag.FrameDestroy],
  ["nnan", Flag.NoNaNs],
  ["ninf", Flag.NoInfs],
  ["nsz", Flag.NoSignedZeros],
  ["arcp", Flag.AllowReciprocal],
  ["contract", Flag.Contract],
  ["afn", Flag.ApproximateFunctions],
  ["reassoc", Flag.Reassociate],
  ["nuw", Flag.NoUnsignedWrap],
  ["nsw", Flag.NoSignedWrap],
  ["exact", Flag.Exact],
  ["nofpexcept", Flag.NoFPExcept],
  ["nomerge", Flag.NoMerge],
  ["unpredictable", Flag.Unpredictable],
  ["noconvergent", Flag.NoConvergent],
  ["nneg", Flag.NonNegative],
  ["disjoint", Flag.Disjoint],
  ["nusw", Flag.NoUnsignedSignedWrap],
  ["samesign", Flag.SameSign],
  ["inbounds", Flag.InBounds],
  ["lr-split", Flag.LiveRangeSplit],
]);

const SPARE_BITS = [24, 25, 26, 27, 28, 29, 30].map((shift) => 1 << shift);

/** Those of one module. A flag that no release has gets a spare bit, so passes copy and compare it like any other. */
export class FlagKeywords {
  /** In the order that they print. */
  bits: ReadonlyMap<string, number> = FLAG_KEYWORDS;

  /** The first keyword among these bits that no release has. */
  unknownIn(flags: number): string | undefined {
    return flags < SPARE_BITS[0]
      ? undefined
      : [...this.bits].find(([, bit]) => bit >= SPARE_BITS[0] && flags & bit)?.[0];
  }

  /** It will print before the keyword `next`, or last. Returns false if no bit is left. */
  add(keyword: string, next: string | undefined): boolean {
    const bit = SPARE_BITS.at(this.bits.size - FLAG_KEYWORDS.size);
    if (!bit) return false;
    const entries = [...this.bits];
    const index = entries.findIndex(([each]) => each === next);
    this.bits = new Map(entries.toSpliced(index < 0 ? entries.length : index, 0, [keyword, bit]));
    return true;
  }
}

/** Bits of `RegisterOperand.flags`. */
export const RegisterFlag = {
  Implicit: 1 << 0,
  Dead: 1 << 1,
  Killed: 1 << 2,
  Undef: 1 << 3,
  Internal: 1 << 4,
  EarlyClobber: 1 << 5,
  Debug: 1 << 6,
  Renamable: 1 << 7,
} as const;
