// Compares mirlit's rules, check by check and action by action, with the match table of llvm-tblgen.
//
//   llvm-tblgen -gen-global-isel -optimize-match-table=false -I $LLVM_SRC/include -I DIR DIR/X.td -o X.inc
//   mirlit rules --format=json -llvm-src=$LLVM_SRC -mtriple=T > X.json
//   node bench/compare-import.js X.inc X.json
//
// Both sides are brought to lists of steps in the table's own terms. Exits with 1 unless all agree.
import { readFileSync } from "node:fs";

const IMPLIED =
  /^(Try|Reject|Done|EraseRootFromParent_Done|CheckIsSafeToFold|SetImplicitDefDead|AddImplicit(Def|Use))$/;
const SHORT_FORMS = {
  RootCheckType: ["CheckType", 0],
  RootCheckRegBankForClass: ["CheckRegBankForClass", 0],
  BuildRootMI: ["BuildMI", 0],
  RootToRootCopy: ["Copy", 0, 0],
  RootConstrainSelectedInstOperands: ["ConstrainSelectedInstOperands", 0],
  CheckConstantInt8: ["CheckConstantInt"],
  AddImm8: ["AddImm"],
};

function theirRules(table) {
  const modes = new Map();
  for (const [, code, mode] of table.matchAll(/if \((.*)\)\n\s*Features.set\(Feature_(HwMode\d+)Bit/g))
    modes.set(mode, code);
  const featureSets = new Map();
  for (const [bits] of table.matchAll(/\{Feature_[^}]*\}/g)) {
    const features = bits.match(/(?<=Feature_)\w+(?=Bit,)/g);
    featureSets.set(`GIFBS_${features.join("_")}`, features);
  }
  const rules = [];
  const body = table
    .slice(table.indexOf("MatchTable0[] = {"))
    .replace(/,\s*\n\s*\/\* +\d+ \*\/ +(?=\/\*AddrSpace)/g, ", ");
  for (const [, name, rest] of body.matchAll(/^ *\/\* *\d+ \*\/ +GI[MR]_(\w+),(.*)$/gm)) {
    if (name === "Try") rules.push({ id: Number(/Rule ID (\d+)/.exec(rest)[1]), steps: [] });
    if (IMPLIED.test(name)) continue;
    let args = rest
      .replace(
        /\/\*.*?\*\/|\/\/.*|GIMT_Encode\d\(|uint8_t\(|\(uint8_t\)|\w+::|GICXXPred_\w+?_Predicate_|GILLT_|GIC[PR]_|[) ]/g,
        "",
      )
      // Numbers from 128 up take two bytes of LEB128.
      .replace(/0x(\w\w),0x(\w\w)/g, (_, low, high) => parseInt(low, 16) - 128 + 128 * parseInt(high, 16))
      .split(",")
      .filter(Boolean);
    if (name === "CheckFeatures") {
      args = featureSets.get(args[0]).map((feature) => modes.get(feature) ?? feature);
    }
    rules.at(-1).steps.push([...(SHORT_FORMS[name] ?? [name]), ...args].join(" "));
  }
  return rules;
}

const typeName = (type) => type.replace("<vscale x ", "nxv").replace("<", "v").replace(" x ", "").replace(">", "");
const ORDERINGS = { not_atomic: "NotAtomic", acq_rel: "AcquireRelease", seq_cst: "SequentiallyConsistent" };
const RELATIONS = { is: "", atLeast: "OrStrongerThan", weakerThan: "WeakerThan" };
const FLAGS = { use: 0, def: "Define", deadDef: "Define|Dead" };
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

function instructionStep(check, id) {
  const input = check.predicate?.input === "int64_t" ? "I64" : check.predicate?.input;
  return {
    constantPredicate: () => `Check${input}ImmPredicate ${id} ${check.predicate.name}`,
    ordering: () =>
      `CheckAtomicOrdering${RELATIONS[check.relation]} ${id} ${ORDERINGS[check.ordering] ?? capitalized(check.ordering)}`,
    memorySize: () => `CheckMemorySizeEqualTo ${id} 0 ${check.bytes}`,
    memoryVersusType: () => `CheckMemorySize${check.relation === "equal" ? "EqualTo" : "LessThan"}LLT ${id} 0 0`,
    addressSpace: () => `CheckMemoryAddressSpace ${id} 0 ${check.anyOf.length} ${check.anyOf.join(" ")}`,
    alignment: () => `CheckMemoryAlignment ${id} 0 ${check.atLeast}`,
    splat: () => `CheckIsBuildVectorAll${capitalized(check.of)} ${id}`,
    uses: () => `CheckHas${check.count ? "One" : "No"}Use ${id}`,
    code: () => `CheckCxxInsnPredicate ${id} ${check.predicate.name}`,
  }[check.kind]();
}

function operandStep(check, at, complex) {
  const copies = check.throughCopies ? "IgnoreCopies" : "";
  return {
    type: () => `CheckType ${at} ${typeName(check.type)}`,
    pointer: () =>
      check.addressSpace === undefined
        ? `CheckPointerToAny ${at} ${check.bits ?? 0}`
        : `CheckType ${at} p${check.addressSpace}s${check.bits}`,
    bank: () => `CheckRegBankForClass ${at} ${check.registerClass}RegClassID`,
    definedBy: () => `RecordInsn${copies} ${check.instruction} ${at}`,
    same: () => `CheckIsSameOperand${copies} ${at} ${check.as.instruction} ${check.as.operand}`,
    constant: () => `CheckConstantInt ${at} ${check.value}`,
    literal: () => `CheckLiteralInt ${at} ${check.value}`,
    immediate: () => `CheckIsImm ${at}`,
    immediatePredicate: () => `CheckImmOperandPredicate ${at} ${check.predicate.name}`,
    block: () => `CheckIsMBB ${at}`,
    intrinsic: () => `CheckIntrinsicID ${at} ${check.record.slice(4)}`,
    comparison: () => `CheckCmpPredicate ${at} ${check.float ? "F" : "I"}CMP_${check.predicate.toUpperCase()}`,
    complex: () => `CheckComplexPattern ${at} ${complex.push(at) - 1} ${check.record}`,
    leafCode: () => `CheckLeafOperandPredicate ${at} ${check.predicate.name}`,
  }[check.kind]();
}

/** `#name` stands for the number of a sub-register index. */
function rendererStep(renderer, id, complex) {
  const { subRegister, role } = renderer;
  const from = renderer.from && `${renderer.from.instruction} ${renderer.from.operand}`;
  return {
    copy: () => (subRegister ? `CopySubReg ${id} ${from} #${subRegister}` : `Copy ${id} ${from}`),
    copyOrZero: () => `CopyOrAddZeroReg ${id} ${from} ${renderer.register}`,
    constantValue: () => `Copy${renderer.float ? "FConstantAsFPImm" : "ConstantAsSImm"} ${id} ${renderer.instruction}`,
    immediate: () => `AddImm ${id} ${renderer.value}`,
    subRegisterIndex: () => `AddImm ${id} #${renderer.name}`,
    register: () => `AddRegister ${id} ${renderer.name ?? "NoRegister"} ${FLAGS[role]}`,
    temporary: () => {
      if (subRegister) return `AddTempSubRegister ${id} ${renderer.id} 0 ${subRegister}`;
      return role === "use"
        ? `AddSimpleTempRegister ${id} ${renderer.id}`
        : `AddTempRegister ${id} ${renderer.id} ${FLAGS[role]}`;
    },
    complex: () => {
      const source = `${id} ${complex.indexOf(from)}`;
      if (subRegister) return `ComplexSubOperandSubRegRenderer ${source} ${renderer.part} #${subRegister}`;
      return renderer.part === undefined
        ? `ComplexRenderer ${source}`
        : `ComplexSubOperandRenderer ${source} ${renderer.part}`;
    },
    custom: () =>
      renderer.operand === undefined
        ? `CustomRenderer ${id} ${renderer.instruction} ${renderer.renderer}`
        : `CustomOperandRenderer ${id} ${renderer.instruction} ${renderer.operand} ${renderer.renderer}`,
  }[renderer.kind]();
}

function ourSteps({ features, hardwareMode, instructions, actions }) {
  const steps = [];
  const complex = [];
  if (features.length > 0) {
    steps.push(`CheckFeatures ${features.map(({ name, code }) => (name === hardwareMode ? code : name)).join(" ")}`);
  }
  const readers = instructions.flatMap(({ checks }) => checks.filter((check) => check.kind === "code"));
  const match = (id) => {
    const { opcodes, variadic, checks, operands } = instructions[id];
    if (!variadic) steps.push(`CheckNumOperands ${id} ${operands.length}`);
    steps.push(`CheckOpcode${opcodes.length > 1 ? "IsEither" : ""} ${id} ${opcodes.join(" ")}`);
    const late = checks.filter((check) => check.kind === "code");
    for (const check of checks) if (!late.includes(check)) steps.push(instructionStep(check, id));
    for (const [operand, operandChecks] of operands.entries()) {
      for (const [position, check] of operandChecks.entries()) {
        steps.push(operandStep(check, `${id} ${operand}`, complex));
        if (check.kind === "definedBy") match(check.instruction);
        for (const reader of position === 0 ? readers : []) {
          const index = reader.operands.findIndex((place) => place?.instruction === id && place.operand === operand);
          if (index >= 0) steps.push(`RecordNamedOperand ${id} ${operand} ${index}`);
        }
      }
    }
    for (const check of late) steps.push(instructionStep(check, id));
  };
  match(0);
  for (const action of actions) {
    const { kind, id, built } = action;
    if (kind === "temporary") steps.push(`MakeTempReg ${id} ${typeName(action.type)}`);
    else if (kind === "constrainAll") steps.push(`ConstrainSelectedInstOperands ${built}`);
    else if (kind === "constrain")
      steps.push(`ConstrainOperandRC ${built} ${action.operand} ${action.registerClass}RegClassID`);
    else if (action.reusesRoot) steps.push(`MutateOpcode ${id} 0 ${action.opcode}`);
    else {
      steps.push(`BuildMI ${id} ${action.opcode}`, ...action.operands.map((each) => rendererStep(each, id, complex)));
      if (action.takesMemory)
        steps.push(`MergeMemOperands ${id} ${instructions.length} ${[...instructions.keys()].join(" ")}`);
    }
  }
  return steps;
}

const withoutRecordNumbers = (step) => step.replace(/anonymous_\d+/g, "anonymous");

/** An index gets its number where it first appears, and must keep it. */
const indexNumbers = new Map();
function agree(ours = "", theirs = "") {
  const numbered = ours.replace(/#\w+$/, (index) => {
    if (!indexNumbers.has(index)) indexNumbers.set(index, theirs.split(" ").at(-1));
    return indexNumbers.get(index);
  });
  return withoutRecordNumbers(numbered) === withoutRecordNumbers(theirs);
}

const [tablePath, jsonPath] = process.argv.slice(2);
const theirs = theirRules(readFileSync(tablePath, "utf8"));
const { rules: ours } = JSON.parse(readFileSync(jsonPath, "utf8"));
const byId = new Map(ours.map((rule) => [rule.id, rule]));
const differences = [];
for (const { id, steps } of theirs.toSorted((a, b) => a.id - b.id)) {
  const rule = byId.get(id);
  byId.delete(id);
  const own = rule ? ourSteps(rule) : [];
  const at = [...steps, ""].findIndex((step, index) => !agree(own[index], step));
  if (at >= 0) differences.push(`${id} ${rule?.record ?? "missing"}: LLVM has '${steps[at]}', mirlit has '${own[at]}'`);
}
const equal = theirs.length - differences.length;
const inPlace = theirs.filter(({ id }, index) => ours[index]?.id === id).length;
for (const { id, record } of byId.values()) differences.push(`${id} ${record}: only mirlit has it`);
for (const difference of differences.slice(0, 10)) console.log(difference);
console.log(`${equal} of ${theirs.length} rules equal, ${inPlace} at the same place in the order, ${byId.size} extra`);
process.exitCode = differences.length > 0 || inPlace < theirs.length ? 1 : 0;
