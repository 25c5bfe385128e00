// Which registers hold constants. Integers are signed, as in operands.

import { opcodeSet } from "../../target/opcode-names.ts";
import { FLOAT_LAYOUTS } from "../floats.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { type FloatOperand, type IntegerOperand, integer } from "../operands.ts";
import type { Register } from "../registers.ts";
import { definitionOf, definitionThroughCopies, originOf, sourcesOf } from "./definitions.ts";

/** The value of a register that a G_CONSTANT defines directly. */
export function constantOf(fn: MachineFunction, register: Register): IntegerOperand | undefined {
  return literalOf(definitionOf(fn, register), false);
}

/** Like `constantOf`, and a G_FCONSTANT gives its bit pattern. */
export function constantBitsOf(fn: MachineFunction, register: Register): IntegerOperand | undefined {
  return literalOf(definitionOf(fn, register), true);
}

/** The value of a register that a G_FCONSTANT defines directly. */
export function floatConstantOf(fn: MachineFunction, register: Register): FloatOperand | undefined {
  const definition = definitionOf(fn, register);
  return definition?.opcode === "G_FCONSTANT" ? definition.operand(1, "float") : undefined;
}

function literalOf(definition: Instruction | undefined, floats: boolean): IntegerOperand | undefined {
  const operand = definition?.operands[1];
  if (definition?.opcode === "G_CONSTANT" && operand?.kind === "integer") return operand;
  if (!floats || definition?.opcode !== "G_FCONSTANT" || operand?.kind !== "float") return undefined;
  return integer(FLOAT_LAYOUTS[operand.format].bits, operand.pattern);
}

export interface FoundConstant {
  readonly bits: number;
  readonly value: bigint;
  /** The G_CONSTANT or G_FCONSTANT that it comes from. */
  readonly origin: Instruction;
}

export interface ConstantSearch {
  /** A G_FCONSTANT counts too, by its bit pattern. */
  readonly floats?: boolean;
  /** G_ANYEXT is read as G_SEXT. */
  readonly throughAnyExtend?: boolean;
  /** How many copies and casts to look through. */
  readonly reach?: number;
}

const TRANSPARENT = opcodeSet("COPY G_INTTOPTR G_TRUNC G_SEXT G_ZEXT");

/** The constant that a register holds, through copies, extends, truncs and G_INTTOPTR. */
export function findConstant(
  fn: MachineFunction,
  register: Register,
  { floats = false, throughAnyExtend = false, reach = fn.registers.count }: ConstantSearch = {},
): FoundConstant | undefined {
  const casts: Instruction[] = [];
  let origin = definitionOf(fn, originOf(fn, register));
  while (origin && (TRANSPARENT.has(origin.opcode) || (throughAnyExtend && origin.opcode === "G_ANYEXT"))) {
    if (casts.push(origin) > reach) return undefined;
    origin = definitionOf(fn, origin.register(1));
  }
  const literal = literalOf(origin, floats);
  if (!origin || !literal) return undefined;
  let { bits, value } = literal;
  for (const cast of casts.reverse()) {
    if (cast.opcode === "COPY" || cast.opcode === "G_INTTOPTR") continue;
    if (cast.opcode === "G_ZEXT") value = BigInt.asUintN(bits, value);
    bits = fn.registers.typeOf(cast.register(0))?.bits ?? bits;
    value = BigInt.asIntN(bits, value);
  }
  return { bits, value, origin };
}

export function unsignedValue({ bits, value }: Pick<FoundConstant, "bits" | "value">): bigint {
  return BigInt.asUintN(bits, value);
}

/** The constant, integer or floating-point, that every element of a built or concatenated vector holds. */
export function findSplat(
  fn: MachineFunction,
  register: Register,
  { allowUndefined = false }: { readonly allowUndefined?: boolean } = {},
): FoundConstant | undefined {
  let splat: FoundConstant | undefined;
  const vectors = new Set([register]);
  for (const vector of vectors) {
    const definition = definitionThroughCopies(fn, vector);
    const isConcatenation = definition?.opcode === "G_CONCAT_VECTORS";
    if (!isConcatenation && definition?.opcode !== "G_BUILD_VECTOR" && definition?.opcode !== "G_BUILD_VECTOR_TRUNC")
      return undefined;
    for (const source of sourcesOf(definition)) {
      if (allowUndefined && definitionOf(fn, source)?.opcode === "G_IMPLICIT_DEF") continue;
      if (isConcatenation) {
        vectors.add(source);
        continue;
      }
      const element = findConstant(fn, source, { floats: true, throughAnyExtend: true });
      splat ??= element;
      if (!element || element.value !== splat?.value) return undefined;
    }
  }
  return splat;
}

/** Whether a scalar, or each element of a built vector, is either undefined or a constant that passes the test. */
export function everyElement(
  fn: MachineFunction,
  register: Register,
  test: (constant: IntegerOperand) => boolean,
): boolean {
  const whole = definitionThroughCopies(fn, register);
  const elements = whole?.opcode === "G_BUILD_VECTOR" ? sourcesOf(whole) : [register];
  return elements.every((element) => {
    const definition = definitionThroughCopies(fn, element);
    const constant = literalOf(definition, false);
    return constant ? test(constant) : definition?.opcode === "G_IMPLICIT_DEF";
  });
}
