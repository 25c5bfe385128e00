// Operands that hooks make by hand.
import { InputError } from "../../../support/diagnostics.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Observer } from "../../mir/observer.ts";
import type { Operand, OperandOf } from "../../mir/operands.ts";
import { type Shape, showPath, showValue, suggestion } from "./shapes.ts";

/** The fields that each kind cannot do without, and their `typeof`. */
const FIELDS: { readonly [Kind in Operand["kind"]]: Partial<Record<keyof OperandOf<Kind>, string>> } = {
  register: { register: "number" },
  immediate: { value: "bigint or number" },
  integer: { bits: "number", value: "bigint or number" },
  float: { format: "string", pattern: "bigint" },
  block: { block: "object" },
  frameIndex: { index: "number" },
  constantPool: { index: "number" },
  jumpTable: { index: "number" },
  targetIndex: { name: "string" },
  global: { global: "object" },
  externalSymbol: { name: "string" },
  mcSymbol: { name: "string" },
  blockAddress: { owner: "object", block: "object" },
  registerMask: { name: "string" },
  customRegisterMask: { preserved: "object" },
  liveOut: { registers: "object" },
  laneMask: { mask: "bigint" },
  metadata: { node: "object" },
  cfi: { text: "string" },
  intrinsic: { name: "string" },
  intPredicate: { predicate: "string" },
  floatPredicate: { predicate: "string" },
  shuffleMask: { mask: "object" },
  debugInstrRef: { instruction: "number", operand: "number" },
};

/** Completes a sentence about the value. */
function problemWith(value: unknown): string | undefined {
  const fields = Object(value) as Record<string, unknown>;
  const { kind } = fields;
  if (typeof kind !== "string") return `must be an operand, not ${showValue(value)}`;
  if (!Object.hasOwn(FIELDS, kind)) {
    const kinds = Object.keys(FIELDS);
    return `has the unknown kind '${kind}'${suggestion(kind, kinds) || `; the kinds are ${kinds.join(", ")}`}`;
  }
  for (const [key, type] of Object.entries(FIELDS[kind as Operand["kind"]])) {
    if (fields[key] === null || !type.includes(typeof fields[key]))
      return `is of kind '${kind}', so its '${key}' must be of type ${type}, not ${showValue(fields[key])}`;
  }
  return undefined;
}

export const operand: Shape = (value, { path, reject }) => {
  const problem = problemWith(value);
  if (problem) reject(path, `${showPath(path)} ${problem}`);
  return value;
};

function checkOperands({ opcode, operands }: Instruction): void {
  for (const [index, each] of operands.entries()) {
    const problem = problemWith(each);
    if (problem) throw new InputError(`operand ${index} of ${opcode} ${problem}`);
  }
}

/** Throws while the hook that makes a bad operand is still on the stack. */
export const OPERAND_CHECK: Observer = {
  created: checkOperands,
  changed: checkOperands,
  changing() {},
  erasing() {},
};
