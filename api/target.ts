// `mirlit/target`: what a target's hooks module may use. In such a module, the name always means the mirlit that runs.
// The built-in targets use nothing else.

// The target, its types and its opcodes

export type { RandomMachine } from "../passes/generate/function.ts";
export type { TargetParts, TargetPlugin } from "../passes/load/plugin.ts";
export {
  byOpcode,
  type Opcode,
  type OpcodeRecord,
  opcodeSet,
  type Spelled,
  type TargetOpcodes,
  type Words,
} from "../passes/target/opcode-names.ts";
export { hasTrait, opcodesWith } from "../passes/target/opcodes.ts";
export type { Subtarget, TargetSubtargets } from "../passes/target/subtarget.ts";
export type { Triple } from "../passes/target/triple.ts";
export {
  bf16,
  pointer,
  s1,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalableVector,
  scalar,
  sizeInBytes,
  type Type,
  vector,
  withCount,
  withElement,
  withElementBits,
} from "../passes/target/types.ts";

// MIR, its analyses and its builder

export {
  bitLength,
  countOnes,
  isPowerOfTwo,
  leadingZeros,
  lowBits,
  trailingZeros,
} from "../passes/mir/analysis/bits.ts";
export { constantOf, findConstant, findSplat, unsignedValue } from "../passes/mir/analysis/constants.ts";
export { definitionOf, isHint, registersOf, resultsOf, sourcesOf } from "../passes/mir/analysis/definitions.ts";
export { signBitCount } from "../passes/mir/analysis/sign-bits.ts";
export { knownBitsOf } from "../passes/mir/analysis/value-tracker.ts";
export type { Builder, Destination, Extension } from "../passes/mir/build/builder.ts";
export type { DstOp, SrcOp } from "../passes/mir/build/emitter.ts";
export { reportFatalError } from "../passes/mir/fatal.ts";
export { Flag } from "../passes/mir/flags.ts";
export { FRAME_DEFAULTS } from "../passes/mir/frame.ts";
export type { MachineFunction } from "../passes/mir/function.ts";
export type { InfoField, TargetConventions } from "../passes/mir/hooks.ts";
export type { Instruction } from "../passes/mir/instruction.ts";
export { alignTo, powerOfTwoCeiling } from "../passes/mir/ir/data-layout.ts";
export type { IrFunction, IrGlobal, IrType } from "../passes/mir/ir/module.ts";
export { alignmentOf, type MemoryOperand, memoryAccess, partOfAccess } from "../passes/mir/memory.ts";
export {
  def,
  FLOAT_PREDICATES,
  type FloatPredicate,
  type IntPredicate,
  immediate,
  implicitDef,
  implicitUse,
  integer,
  type Operand,
  use,
} from "../passes/mir/operands.ts";
export { type PassContext, PassFailure } from "../passes/mir/pass.ts";
export { showOperand } from "../passes/mir/print/operands.ts";
export { isPhysical, NO_REGISTER, type Register } from "../passes/mir/registers.ts";
export type { YamlMapping, YamlValue } from "../passes/mir/yaml/value.ts";

// `legality`

export { converting, convertResult, convertSource } from "../passes/legalizer/convert.ts";
export { loadFromPool } from "../passes/legalizer/float/constants.ts";
export type {
  Legalization,
  LegalizeResult as Outcome,
  Machine,
  Rewrite,
  TargetLegality,
} from "../passes/legalizer/hooks.ts";
export { absoluteByMaximum, absoluteBySelect } from "../passes/legalizer/integer/arithmetic.ts";
export { funnelByShifts } from "../passes/legalizer/integer/rotates.ts";
export { callRoutine } from "../passes/legalizer/libcall/call.ts";
export type { Placement, TargetCalls } from "../passes/legalizer/libcall/hooks.ts";
export { allocatedAddress, castThroughStack } from "../passes/legalizer/memory/stack.ts";
export { splitEvenly } from "../passes/legalizer/parts.ts";
export {
  all,
  any,
  type Condition,
  elementWiderThan,
  hasOddAccessBits,
  hasOddAccessSize,
  isAtomic,
  isPointerVector,
  isScalar,
  isVector,
  pairs,
  product,
  type Query,
  scalarNarrowerThan,
  scalarWiderThan,
  typeIs,
} from "../passes/legalizer/rules/query.ts";
export type { RuleBook } from "../passes/legalizer/rules/rule-book.ts";
export type { MemoryRow, RuleList } from "../passes/legalizer/rules/rule-list.ts";
export * as fit from "../passes/legalizer/rules/strategies.ts";
export type { Entry, Strategy } from "../passes/legalizer/rules/table.ts";
export { castAccess } from "../passes/legalizer/vector/accesses.ts";
export { keepFirstLanes } from "../passes/legalizer/vector/lanes.ts";
export {
  castSubvector,
  firstLaneOf,
  lanesThatAreNotZero,
  vscaleTimes,
  widenSubvector,
} from "../passes/legalizer/vector/scalable.ts";

// `banks`

export type { Assignment } from "../passes/regbankselect/assignment.ts";
export { type FloatTests, floatsAt, isFloatOperation, selectsFloats } from "../passes/regbankselect/floats.ts";
export type { Mapper, Mapping, TargetBanks } from "../passes/regbankselect/hooks.ts";

// `selection`

export { constrainOperands } from "../passes/instruction-select/constrain.ts";
export { selectAs } from "../passes/instruction-select/default-hooks.ts";
export {
  type ComplexMatch,
  type ComplexParts,
  type ComplexPattern,
  type CustomRenderer,
  type Hook,
  hook,
  type InstructionPredicate,
  intrinsicHook,
  type TargetSelection,
} from "../passes/instruction-select/hooks.ts";
export type { EmitInput, EmitResult, Selection } from "../passes/instruction-select/selection.ts";
export { accessBytes, intrinsicAt } from "../passes/rules/matcher/checks.ts";
export { findNearbyConstant } from "../passes/rules/matcher/values.ts";

// `conditions`

export type { ApFloat, CxxFunction, TargetConditions } from "../passes/rules/cxx/hooks.ts";
export { cxxFunction, undefinedInCxx } from "../passes/rules/cxx/library.ts";

// `examples`

export type { Example, Examples, TargetExamples } from "../passes/instruction-select-testgen/hooks.ts";

// `semantics`

export {
  type LaneBuilder,
  type MeaningBuilder,
  NoMeaningError,
  type OpcodeMeaning,
  type RuntimeRoutine,
  type TargetSemantics,
} from "../passes/semantics/hooks.ts";
export type { Cell } from "../passes/semantics/machine/cell.ts";
// `running`
export type {
  Harness,
  LoopParts,
  MappedRegister,
  Relocation,
  RelocationSite,
  TargetRunning,
} from "../passes/semantics/run/hooks.ts";
export type { Term } from "../passes/semantics/terms/term.ts";

// `assembly`
export type { TargetAssembly } from "../passes/target/assembly.ts";

// Errors

export { InputError } from "../support/diagnostics.ts";
