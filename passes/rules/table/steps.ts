// Spells one of mirlit's rules as the steps of LLVM's match table. `#name` stands for a sub-register index's number.
import type { Action, InstructionCheck, OperandCheck, OperandPlace, Renderer, Rule } from "../rule.ts";

// biome-ignore format: a table
const ORDERINGS = { not_atomic: "NotAtomic", unordered: "Unordered", monotonic: "Monotonic", acquire: "Acquire", release: "Release", acq_rel: "AcquireRelease", seq_cst: "SequentiallyConsistent" };
const RELATIONS = { is: "", atLeast: "OrStrongerThan", weakerThan: "WeakerThan" };
const ROLES = { use: "0", def: "Define", deadDef: "Define|Dead" };

const typeName = (type: string): string => type.replace("<vscale x ", "nxv").replace("<", "v").replace(/ x |>/g, "");
const place = ({ instruction, operand }: OperandPlace): string => `${instruction} ${operand}`;

function instructionStep(check: InstructionCheck, id: number): string {
  // biome-ignore format: a table
  switch (check.kind) {
    case "constantPredicate": return `Check${check.predicate.input.replace("int64_t", "I64")}ImmPredicate ${id} ${check.predicate.name}`;
    case "ordering": return `CheckAtomicOrdering${RELATIONS[check.relation]} ${id} ${ORDERINGS[check.ordering]}`;
    case "memorySize": return `CheckMemorySizeEqualTo ${id} 0 ${check.bytes}`;
    case "memoryVersusType": return `CheckMemorySize${check.relation === "equal" ? "EqualTo" : "LessThan"}LLT ${id} 0 0`;
    case "addressSpace": return `CheckMemoryAddressSpace ${id} 0 ${check.anyOf.length} ${check.anyOf.join(" ")}`;
    case "alignment": return `CheckMemoryAlignment ${id} 0 ${check.atLeast}`;
    case "splat": return `CheckIsBuildVectorAll${check.of === "ones" ? "Ones" : "Zeros"} ${id}`;
    case "uses": return `CheckHas${check.count ? "One" : "No"}Use ${id}`;
    case "code": return `CheckCxxInsnPredicate ${id} ${check.predicate.name}`;
  }
}

/** `complex` collects the places of complex patterns, which the table numbers in order. */
function operandStep(check: OperandCheck, at: string, complex: string[]): string {
  // biome-ignore format: a table
  switch (check.kind) {
    case "type": return `CheckType ${at} ${typeName(check.type)}`;
    case "pointer": return check.addressSpace === undefined ? `CheckPointerToAny ${at} ${check.bits ?? 0}` : `CheckType ${at} p${check.addressSpace}s${check.bits}`;
    case "bank": return `CheckRegBankForClass ${at} ${check.registerClass}RegClassID`;
    case "definedBy": return `RecordInsn${check.throughCopies ? "IgnoreCopies" : ""} ${check.instruction} ${at}`;
    case "same": return `CheckIsSameOperand${check.throughCopies ? "IgnoreCopies" : ""} ${at} ${place(check.as)}`;
    case "namesake": return `CheckIsSameOperand ${at} ${place(check.as)}`;
    case "constant": return `CheckConstantInt ${at} ${check.value}`;
    case "literal": return `CheckLiteralInt ${at} ${check.value}`;
    case "immediate": return `CheckIsImm ${at}`;
    case "immediatePredicate": return `CheckImmOperandPredicate ${at} ${check.predicate.name}`;
    case "block": return `CheckIsMBB ${at}`;
    case "intrinsic": return `CheckIntrinsicID ${at} ${check.record.slice("int_".length)}`;
    case "comparison": return `CheckCmpPredicate ${at} ${check.float ? "F" : "I"}CMP_${check.predicate.toUpperCase()}`;
    case "complex": return `CheckComplexPattern ${at} ${complex.push(at) - 1} ${check.record}`;
    case "leafCode": return `CheckLeafOperandPredicate ${at} ${check.predicate.name}`;
  }
}

function rendererStep(each: Renderer, id: number, complex: readonly string[]): string {
  // biome-ignore format: a table
  switch (each.kind) {
    case "copy": return each.subRegister ? `CopySubReg ${id} ${place(each.from)} #${each.subRegister}` : `Copy ${id} ${place(each.from)}`;
    case "copyOrZero": return `CopyOrAddZeroReg ${id} ${place(each.from)} ${each.register}`;
    case "constantValue": return `Copy${each.float ? "FConstantAsFPImm" : "ConstantAsSImm"} ${id} ${each.instruction}`;
    case "immediate": return `AddImm ${id} ${each.value}`;
    case "subRegisterIndex": return `AddImm ${id} #${each.name}`;
    case "register": return `AddRegister ${id} ${each.name ?? "NoRegister"} ${ROLES[each.role]}`;
    case "temporary":
      if (each.subRegister) return `AddTempSubRegister ${id} ${each.id} 0 ${each.subRegister}`;
      return `AddTempRegister ${id} ${each.id} ${ROLES[each.role]}`;
    case "complex": {
      const source = `${id} ${complex.indexOf(place(each.from))}`;
      if (each.subRegister) return `ComplexSubOperandSubRegRenderer ${source} ${each.part} #${each.subRegister}`;
      return each.part === undefined ? `ComplexRenderer ${source}` : `ComplexSubOperandRenderer ${source} ${each.part}`;
    }
    case "custom":
      if (each.operand === undefined) return `CustomRenderer ${id} ${each.instruction} ${each.renderer}`;
      return `CustomOperandRenderer ${id} ${each.instruction} ${each.operand} ${each.renderer}`;
  }
}

function* matchSteps(rule: Rule, id: number, complex: string[]): Generator<string> {
  const { opcodes, variadic, checks, operands } = rule.instructions[id];
  const predicates = rule.instructions.flatMap((each) => each.checks).filter((check) => check.kind === "code");
  if (!variadic) yield `CheckNumOperands ${id} ${operands.length}`;
  yield `CheckOpcode${opcodes.length > 1 ? "IsEither" : ""} ${id} ${opcodes.join(" ")}`;
  for (const check of checks) if (check.kind !== "code") yield instructionStep(check, id);
  for (const [operand, operandChecks] of operands.entries()) {
    for (const [position, check] of operandChecks.entries()) {
      yield operandStep(check, `${id} ${operand}`, complex);
      if (check.kind === "definedBy") yield* matchSteps(rule, check.instruction, complex);
      for (const predicate of position === 0 ? predicates : []) {
        const index = predicate.operands.findIndex((each) => each?.instruction === id && each.operand === operand);
        if (index >= 0) yield `RecordNamedOperand ${id} ${operand} ${index}`;
      }
    }
  }
  for (const check of checks) if (check.kind === "code") yield instructionStep(check, id);
}

function actionSteps(action: Action, { instructions }: Rule, complex: readonly string[]): string[] {
  if (action.kind === "temporary") return [`MakeTempReg ${action.id} ${typeName(action.type)}`];
  if (action.kind === "constrainAll") return [`ConstrainSelectedInstOperands ${action.built}`];
  if (action.kind === "constrain")
    return [`ConstrainOperandRC ${action.built} ${action.operand} ${action.registerClass}RegClassID`];
  const { id, opcode, operands } = action;
  if (action.reusesRoot) return [`MutateOpcode ${id} 0 ${opcode}`];
  const memory = `MergeMemOperands ${id} ${[...instructions.keys()].join(" ")}`;
  const renderers = operands.map((each) => rendererStep(each, id, complex));
  return [`BuildMI ${id} ${opcode}`, ...renderers, ...(action.takesMemory ? [memory] : [])];
}

export function stepsOf(rule: Rule): string[] {
  const complex: string[] = [];
  const features = rule.features.map(({ name, code }) => (name === rule.hardwareMode ? code : name));
  return [
    ...(features.length > 0 ? [`CheckFeatures ${features.join(" ")}`] : []),
    ...matchSteps(rule, 0, complex),
    ...rule.actions.flatMap((action) => actionSteps(action, rule, complex)),
  ];
}
