export const MIR_TRAITS = {
  /** SUBREG_TO_REG starts with an immediate, which states the other bits. */
  subregToRegImmediate: { until: 22 },
  /** G_CTLZ_ZERO_UNDEF and G_CTTZ_ZERO_UNDEF end in _POISON. */
  zeroPoison: { since: 23 },
  /** A low-level type may say what kind of number it holds: `i32`, `f32`, `bf16`. */
  typedTypes: { since: 23 },
  /** A decimal literal is rounded to its format, and floats print as decimals, `+inf`, `+qnan` or `f0x…`. */
  roundedFloatLiterals: { since: 23 },
  /** `savePoint` and `restorePoint` are lists. */
  savePointLists: { since: 22 },
  /** A blank line stands before the `...` that ends a document. */
  blankLineEndsDocument: { until: 20 },
  /** Two spaces stand before `debug-location` and the like. */
  doubleSpacedAnnotations: { since: 21, until: 21 },
  /** The built-in targets' data layouts are this release's. */
  builtInDataLayouts: { since: 21, until: 21 },
};

/** The YAML keys of MIR that not every release has. */
export const MIR_KEYS = {
  // Of a function and its tables.
  hasEHCatchret: { until: 20 },
  isCalleeSavedInfoValid: { since: 19 },
  noPhis: { since: 20 },
  isSSA: { since: 20 },
  noVRegs: { since: 20 },
  hasFakeUses: { since: 20 },
  flags: { since: 20 },
  calledGlobals: { since: 20 },
  hasEHContTarget: { since: 21 },
  calleeTypeIds: { since: 22 },
  framePointerPolicy: { since: 23 },
  "prefetch-targets": { since: 23 },
  // Of the built-in targets' `machineFunctionInfo`.
  isLRSpilled: { since: 18 },
  isChainFunction: { since: 18 },
  amxProgModel: { since: 19 },
  maxMemoryClusterDWords: { since: 20 },
  hasInitWholeWave: { since: 20 },
  dynamicVGPRBlockSize: { since: 21 },
  scratchReservedForDynamicVGPRs: { since: 21 },
  stackSizeSVE: { since: 21, until: 21 },
  stackSizeZPR: { since: 22 },
  stackSizePPR: { since: 22 },
  hasStackFrame: { since: 22 },
  hasStreamingModeChanges: { since: 22 },
  numWaveDispatchSGPRs: { since: 22 },
  numWaveDispatchVGPRs: { since: 22 },
  numKernargPreloadSGPRs: { since: 22 },
  isWholeWaveFunction: { since: 22 },
};
