// What differs between LLVM releases. Other code asks `releaseHas`, and never compares version numbers.

/** A major version. One that mirlit does not know is treated as the nearest that it does. */
export type Release = number;

export const OLDEST_RELEASE: Release = 17;
export const NEWEST_RELEASE: Release = 23;

/** The built-in passes follow this one, and it is assumed where nothing names another. */
export const BUILT_IN_VERSION = "21.1.8";
export const BUILT_IN_RELEASE: Release = 21;

/** The first and the last release that behave so. */
export interface Span {
  readonly since?: Release;
  readonly until?: Release;
}

const TRAITS = {
  // TableGen.
  /** The arguments of a multiclass must have the types of its parameters. */
  checksMulticlassArguments: { since: 20 },
  /** `!con` keeps the name of a dag's operator. */
  conKeepsName: { since: 22 },
  /** An instruction's pattern may list the registers that it sets in `(implicit …)`. */
  implicitInPatterns: { until: 19 },

  // The GlobalISel emitter.
  /** `atomic_store` has the address before the value. */
  atomicStoreAddressFirst: { until: 17 },
  /** A result must be the operand of the source that has its name, which it never is. */
  resultsShareNames: { until: 17 },
  /** A rule whose types depend on the hardware mode checks that mode. */
  checksHardwareMode: { since: 18 },
  /** An instruction inside a result may have several results. */
  nestsSeveralResults: { since: 19 },
  /** `tframeindex` may be an operand of a result. */
  rendersFrameIndex: { since: 19 },
  /** A pattern with a bf16 type is dropped, unless types have kinds. */
  ignoresBrainFloats: { since: 20 },
  /** A bare value type, as in `(sext_inreg $x, i8)`, matches its width. */
  matchesTypeOperands: { since: 20 },
  /** Whether an access is atomic is checked before its other properties, which changes the order of rules. */
  checksAtomicityFirst: { since: 20 },
  /** A result may have optional defs, and its implicit defs may stand for results of the source. */
  countsHiddenDefs: { since: 20 },
  /** Operands of a result need no low-level type, and may be `zero_reg`, `undef_tied_input` or any `?:$name`. */
  rendersAnyLeaf: { since: 20 },
  /** The sub-register instructions and COPY_TO_REGCLASS give the same classes inside a result as at its root. */
  nestsLikeRoot: { since: 20 },
  /** A store fragment that sets only MemoryVT may be a pattern's root. */
  rootsSizedStores: { since: 21 },
  /** `blockaddress` has the address as an operand. */
  matchesBlockAddress: { since: 23 },

  // The selector.
  /** New instructions get only those flags of the root that fit in 16 bits, so not `nneg` or `disjoint`. */
  dropsLateFlags: { until: 20 },

  // MIR.
  /** SUBREG_TO_REG starts with an immediate, which states the other bits. */
  subregToRegImmediate: { until: 22 },
  /** G_CTLZ_ZERO_UNDEF and G_CTTZ_ZERO_UNDEF end in _POISON. */
  zeroPoison: { since: 23 },
  /** A low-level type may say what kind of number it holds: `i32`, `f32`, `bf16`. */
  typedTypes: { since: 23 },
  /** A decimal literal is rounded to its format, and floats print as decimals, `+inf`, `+qnan` or `f0x…`. */
  roundedFloatLiterals: { since: 23 },
  /** A vector constant whose elements are all the same prints as `splat (…)`. */
  splatConstants: { since: 20 },
  /** An instruction may have a `deactivation-symbol`. */
  deactivationSymbols: { since: 22 },
  /** `savePoint` and `restorePoint` are lists. */
  savePointLists: { since: 22 },
  /** A blank line stands before the `...` that ends a document. */
  blankLineEndsDocument: { until: 20 },
  /** A space follows `successors:` though none are listed. */
  spacedEmptySuccessors: { until: 18 },
  /** Measuring the call frames of a function also sets `adjustsStack`. */
  measuringAdjustsStack: { until: 18 },
  /** Two spaces stand before `debug-location` and the like. */
  doubleSpacedAnnotations: { since: 21, until: 21 },
  /** The built-in targets' data layouts are this release's. */
  builtInDataLayouts: { since: 21, until: 21 },

  // The verifier. What it did not check, that release's passes may write.
  /** A convergent intrinsic needs a G_INTRINSIC_CONVERGENT opcode. */
  verifiesConvergence: { since: 18 },
  /** A block inside a call sequence states the size of the frame. */
  verifiesCallFrameSize: { since: 18 },
  /** G_BSWAP needs an even number of bytes. */
  verifiesSwapWidth: { since: 18 },
  /** The index of a vector or the offset of a pointer has the target's width. */
  verifiesIndexWidths: { since: 19 },
  /** A function with a call frame states `adjustsStack`. */
  verifiesAdjustsStack: { since: 19 },
  /** A load's `!range` has the type of its result. */
  verifiesRanges: { since: 20 },
  /** The stack protector lies above the variables. */
  verifiesStackProtector: { since: 20 },

  // lit and FileCheck.
  /** A config's replacements are templates of Python's `re.sub`, in which a backslash starts an escape. */
  substitutionTemplates: { until: 19 },
  /** `%T` and its variants name the folder of `%t`. */
  temporaryFolderSubstitution: { until: 21 },
  /** A `%T` that nothing replaces is an error. Later it is plain text. */
  temporaryFolderError: { since: 22, until: 22 },
  /** A suffix is any ending of a test's name, and not just its last extension. */
  suffixIsAnyEnding: { since: 22 },
  /** The internal shell reads `"\$"` as a dollar sign alone. */
  escapedDollar: { since: 22 },
  /** `-q`, `-s`, `-v` and `-a` set levels of output, so the last one wins, and `-q` still names each failure. */
  outputLevels: { since: 22 },
  /** FileCheck's `--enable-var-scope` forgets a numeric variable at every label, not only at the first. */
  numbersAlwaysScoped: { since: 22 },
  /** FileCheck's `--check-prefix` takes a list. */
  checkPrefixList: { since: 23 },
  /** A line of checks may refer back to 20 of its groups, not 9. */
  twentyBackreferences: { since: 23 },

  // "The script" is utils/update_mir_test_checks.py.
  /** The script starts a new test at `--version 4`, not 2. */
  scriptStartsAtVersion4: { since: 18 },
  /** The script starts a new test at `--version 5`. */
  scriptStartsAtVersion5: { since: 19 },
  /** The script starts a new test at `--version 6`. */
  scriptStartsAtVersion6: { since: 22 },
  /** The script gives a variable to a result that is `undef` or a sub-register. */
  scriptNamesPartialDefs: { since: 18 },
  /** The script gives a register a new variable each time that it is defined. */
  scriptRenamesRedefinitions: { until: 17 },
  /** The script gives a variable to a result after `disjoint`. */
  scriptKnowsDisjoint: { since: 20 },
  /** The script gives a variable to a result after any flag that llc prints. */
  scriptKnowsAllFlags: { since: 22 },
  /** The script starts the header of a `.txt` test with `#`, not `;`. */
  scriptMarksTxtAsMir: { since: 20 },
  /** The script deletes every `;` comment in a function or the embedded module. */
  scriptDropsComments: { until: 20 },
  /** The script applies `--filter` and its kin to MIR, and does not just record them. */
  scriptFilters: { since: 23 },
  /** utils/update_llc_test_checks.py writes MIR checks for a RUN line with `-stop-after` or `-stop-before`. */
  assemblyScriptChecksMir: { since: 22 },
} satisfies Record<string, Span>;

export type ReleaseTrait = keyof typeof TRAITS;

/** The YAML keys of MIR that not every release has. */
const KEYS: ReadonlyMap<string, Span> = new Map(
  Object.entries({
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
  }),
);

function isWithin(release: Release, { since, until }: Span): boolean {
  return (since ?? release) <= release && release <= (until ?? release);
}

export function releaseHas(release: Release, trait: ReleaseTrait): boolean {
  return isWithin(release, TRAITS[trait]);
}

/** Whether its MIR has a YAML key that some release has. */
export function releaseHasKey(release: Release, key: string): boolean {
  const span = KEYS.get(key);
  return !span || isWithin(release, span);
}

export function keyVaries(key: string): boolean {
  return KEYS.has(key);
}

export function isKnownRelease(release: Release): boolean {
  return OLDEST_RELEASE <= release && release <= NEWEST_RELEASE;
}

/** A generic opcode that each release added, newest first. They date a tree that states no version. */
export const FIRST_OPCODES: readonly (readonly [Release, string])[] = [
  [23, "G_CTLZ_ZERO_POISON"],
  [22, "G_UAVGFLOOR"],
  [21, "G_GET_ROUNDING"],
  [20, "G_STEP_VECTOR"],
  [19, "G_SPLAT_VECTOR"],
  [18, "G_PREFETCH"],
  [17, "G_CONSTANT_FOLD_BARRIER"],
];
