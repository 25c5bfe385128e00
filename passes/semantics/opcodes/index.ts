// Finds the meaning of an instruction.
import { Flag } from "../../mir/flags.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { isOtherFormat, onlyMoves } from "../../mir/kinds/roles.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { scalar } from "../../target/types.ts";
import { NoMeaningError } from "../hooks.ts";
import type { Cell } from "../machine/cell.ts";
import type { Translator } from "../translate.ts";
import { BITWISE_RULES } from "./bitwise.ts";
import { BLOCKS } from "./blocks.ts";
import { translateCall, translateOpaque } from "./calls.ts";
import { CONTROL } from "./control.ts";
import { floatFlagsOf } from "./float-environment.ts";
import { FLOAT_RULES, STRICT_RULES } from "./floats.ts";
import { INTEGER_RULES } from "./integers.ts";
import { applyRule, type Lane, type MeaningTable, type RuleMaker } from "./lane.ts";
import { MEMORY } from "./memory.ts";
import { VALUES } from "./values.ts";
import { VECTORS } from "./vectors.ts";

const RULE_ENTRIES = Object.entries({ ...INTEGER_RULES, ...BITWISE_RULES, ...FLOAT_RULES });
export const LANE_RULES = new Map(RULE_ENTRIES.map(([opcode, rules]) => [opcode, [rules!].flat()]));

const MEANINGS: MeaningTable = { ...VALUES, ...VECTORS, ...MEMORY, ...BLOCKS, ...CONTROL };

export function translateInstruction(op: Translator): void {
  const { instruction, target } = op;
  const { opcode, descriptor } = instruction;
  const rules = LANE_RULES.get(opcode);
  refuseUnknowns(instruction, rules !== undefined);
  if (rules) return laneByLane(op, rules);
  const meaning = MEANINGS[opcode] ?? target.opcodes?.[opcode];
  if (meaning) return meaning(op);
  const intrinsic = instruction.operands.find((operand) => operand.kind === "intrinsic")?.name;
  if (intrinsic !== undefined) {
    const own = target.opcodes?.[(op.fn.description.intrinsic(intrinsic)?.name ?? intrinsic) as Opcode];
    if (!own) throw new NoMeaningError(`@${intrinsic} has no meaning yet`);
    return own(op);
  }
  if (descriptor.flags.isCall) return translateCall(op);
  const { setup = [], destroy = [] } = op.fn.module.conventions.callFrame ?? {};
  if (instruction.isDebug || setup.includes(opcode) || destroy.includes(opcode)) return;
  translateOpaque(op);
}

/** Only lane rules tell a `bf16` from a half, and an unknown flag may change what any instruction means. */
function refuseUnknowns(instruction: Instruction, knowsBfloat: boolean): void {
  const { opcode, flags, fn, operands } = instruction;
  const flag = fn.module.flagKeywords.unknownIn(flags);
  if (flag) throw new NoMeaningError(`the flag '${flag}' has no meaning yet`);
  const types = operands.map((each) => (each.kind === "register" ? fn.registers.typeOf(each.register) : undefined));
  const format = types.find(isOtherFormat)?.element;
  if (!format || onlyMoves(opcode) || opcode === "G_FCONSTANT" || (knowsBfloat && format.numberKind === "bfloat"))
    return;
  throw new NoMeaningError(`${opcode} of ${format.name} has no meaning yet`);
}

/** The same operation on the same values raises the same exceptions. */
function noteExceptions(op: Translator, sources: readonly (readonly Cell[])[]): void {
  const name = op.site.opcode;
  const operands = sources.map(([{ width }], at) => ({ label: `source ${at + 1}`, type: scalar(width) }));
  const event = { name, key: name, operands, isEffect: false, mayChange: `the exceptions of ${name} may have changed` };
  for (const lane of sources[0].keys())
    op.step({ kind: "event", event, values: sources.map((each) => each[lane] ?? each[0]) });
}

function laneByLane(op: Translator, rules: readonly RuleMaker[]): void {
  const { opcode, operands, explicitCount } = op.instruction;
  const flags = Object.hasOwn(FLOAT_RULES, opcode) ? floatFlagsOf(op) : op.instruction.flags;
  const sources = [];
  const sourceBfloats = [];
  let [immediate, predicate]: [number, Lane["predicate"]] = [0, undefined];
  for (let index = rules.length; index < explicitCount; index++) {
    const operand = operands[index];
    if (operand.kind === "immediate") immediate = Number(operand.value);
    else if ("predicate" in operand) predicate = operand.predicate;
    else {
      sources.push(op.source(index));
      sourceBfloats.push(op.type(index).numberKind === "bfloat");
    }
  }
  if (Object.hasOwn(STRICT_RULES, opcode) && !(flags & Flag.NoFPExcept)) noteExceptions(op, sources);
  if (opcode === "G_ICMP") op.comparisons.push([sources[0][0].bits, sources[1][0].bits]);
  const sourceWidths = sources.map(([cell]) => cell.width);
  for (const [index, make] of rules.entries()) {
    const type = op.type(index);
    const width = type.element.bits;
    if (sources.some(({ length }) => length !== type.count && length !== 1)) {
      throw new NoMeaningError(`${opcode} has no meaning for these types`);
    }
    const bfloats = [type.numberKind === "bfloat", ...sourceBfloats];
    const indexWidth =
      type.element.kind === "pointer" ? op.fn.dataLayout.indexBits(type.element.addressSpace) : undefined;
    const rule = make(
      op.lane(width, sourceWidths, { bfloats, indexWidth, flags, immediate, predicate, truth: op.truth(index) }),
    );
    const results = [];
    for (let lane = 0; lane < type.count; lane++) {
      const cells = sources.map((source) => source[lane] ?? source[0]);
      results.push(applyRule(op, rule, cells, flags));
    }
    op.define(index, results);
  }
}
