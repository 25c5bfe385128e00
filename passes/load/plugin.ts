// The one interface through which a target plugs in. Each part is optional, and loaded only when a pass asks.

import type { RandomMachine } from "../generate/draft.ts";
import type { TargetSelection } from "../instruction-select/hooks.ts";
import type { TargetExamples } from "../instruction-select-testgen/hooks.ts";
import type { TargetLegality } from "../legalizer/hooks.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { TargetConventions } from "../mir/hooks.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { CodeModel } from "../mir/pass.ts";
import type { TargetBanks } from "../regbankselect/hooks.ts";
import type { TargetConditions } from "../rules/cxx/hooks.ts";
import type { TargetSemantics } from "../semantics/hooks.ts";
import type { TargetRunning } from "../semantics/run/hooks.ts";
import type { TargetAssembly } from "../target/assembly.ts";
import type { TargetSubtargets } from "../target/subtarget.ts";
import type { Triple } from "../target/triple.ts";

/** What a target says beyond its .td files. A user's hooks module exports any of these by name. */
export interface TargetParts {
  readonly subtargets: TargetSubtargets;
  readonly conventions: TargetConventions;
  readonly conditions: TargetConditions;
  readonly legality: TargetLegality;
  readonly banks: TargetBanks;
  readonly selection: TargetSelection;
  readonly examples: TargetExamples;
  readonly semantics: TargetSemantics;
  readonly running: TargetRunning;
  readonly assembly: TargetAssembly;
}

export interface TargetPlugin {
  /** Its folder under LLVM's lib/Target. */
  readonly name: string;
  /** Matches the first component of its triples. */
  readonly architectures: RegExp;
  /** Our own description, by its path in the package. */
  readonly builtInTd?: string;
  /** Matches the features that `builtInTd` lacks and that change what LLVM's passes make, so cannot be ignored. */
  readonly builtInLacks?: RegExp;
  /** The feature or attribute under which LLVM may select this instruction by a pattern that `builtInTd` lacks. */
  readonly builtInLacksRules?: (instruction: Instruction) => string | undefined;
  /** LLVM's message, if it can make no subtarget for this function and `-target-abi`. */
  readonly problemWith?: (fn: MachineFunction, abi?: string) => string | undefined;
  /** Without it, any code model is accepted. */
  readonly codeModels?: (triple: Triple) => readonly CodeModel[];
  /** How `mirlit fuzz` calls functions on the built-in llc. */
  readonly randomMachine?: (architecture: string) => RandomMachine | undefined;
  readonly parts: {
    readonly [Part in keyof TargetParts]?: () => Promise<{ default: TargetParts[Part] | undefined }>;
  };
}
