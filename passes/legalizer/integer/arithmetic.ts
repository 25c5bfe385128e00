// Plain arithmetic and logic. Sums are narrowed in overflow.ts, as they need carries.
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { s1, type Type, withElementBits } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { type Family, family, type Handler, replacing } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { join, split } from "../parts.ts";

export function extensionFor(opcode: Opcode): "G_SEXT" | "G_ZEXT" {
  return hasTrait(opcode, "signed") ? "G_SEXT" : "G_ZEXT";
}

const widenQuotientAndRemainder: Handler = (cx, instruction, step) => {
  const { next } = instruction;
  const remainder = instruction.register(1);
  const extension = extensionFor(instruction.opcode);
  converting("G_TRUNC", null, extension, extension)(cx, instruction, step);
  // LLVM truncates the remainder one instruction later, even where that instruction needs it.
  const canWait = next && !next.isTerminator && !registersOf(next).includes(remainder);
  const wide = cx.build.fresh(step.type);
  cx.build.after(canWait ? next : instruction).trunc(remainder, wide);
  instruction.setRegister(1, wide);
  return "kept";
};

const narrowBitwise = replacing(({ build, typeOf }, [result, ...sources], { type, instruction }) => {
  const [left, right] = sources.map((source) => split(build, source, type));
  const computed = left.map((part, index) => build.value(instruction.opcode, typeOf(part), [part, right[index]]));
  join(build, result, computed);
});

/** The sum of the terms, and how many times it carried. */
function sumWithCarries(build: Builder, type: Type, [first, ...rest]: readonly Register[]): [Register, Register?] {
  let sum = first;
  let carries: Register | undefined;
  for (const term of rest) {
    const step = build.build("G_UADDO", [type, s1], [sum, term]);
    const carry = build.zext(type, step.register(1));
    sum = step.register(0);
    carries = carries === undefined ? carry : build.add(type, carries, carry);
  }
  return [sum, carries];
}

/** Long multiplication: the lowest `count` digits of the product. */
function multiplyDigits(
  build: Builder,
  left: readonly Register[],
  right: readonly Register[],
  count: number,
): Register[] {
  const type = build.typeOf(left[0]);
  const products = (opcode: Opcode, column: number): Register[] =>
    right.flatMap((digit, at) =>
      at <= column && column - at < left.length ? [build.value(opcode, type, [left[column - at], digit])] : [],
    );
  const digits: Register[] = [];
  let carries: Register | undefined;
  for (let column = 0; column < count; column++) {
    const terms = [...products("G_MUL", column), ...products("G_UMULH", column - 1)];
    if (carries !== undefined) terms.push(carries);
    if (column === count - 1) digits.push(terms.reduce((sum, term) => build.add(type, sum, term)));
    else [digits[column], carries] = sumWithCarries(build, type, terms);
  }
  return digits;
}

const narrowProduct = replacing(({ build, typeOf }, [result, ...sources], { type, instruction }) => {
  if (typeOf(result).kind === "vector" || typeOf(result).bits % type.bits !== 0) return "unable";
  const [left, right] = sources.map((source) => split(build, source, type));
  const digits = multiplyDigits(build, left, right, instruction.opcode === "G_UMULH" ? 2 * left.length : left.length);
  build.merge(result, digits.slice(-left.length));
});

const lowerHighProduct = replacing(({ build, typeOf }, [result, ...sources], { instruction }) => {
  const { bits } = typeOf(result).element;
  const wide = withElementBits(typeOf(result), 2 * bits);
  const [left, right] = sources.map((source) => build.value(extensionFor(instruction.opcode), wide, [source]));
  const product = build.mul(wide, left, right);
  const shift = hasTrait(instruction.opcode, "signed") ? "G_ASHR" : "G_LSHR";
  build.trunc(result, build.value(shift, wide, [product, build.constant(wide, bits)]));
});

const remainderBy = (division: Opcode): Handler =>
  replacing(({ build, typeOf }, [result, dividend, divisor]) => {
    const quotient = build.value(division, typeOf(result), [dividend, divisor]);
    build.sub(result, dividend, build.mul(typeOf(result), quotient, divisor));
  });

const separately = (division: Opcode, remainder: Opcode): Handler =>
  replacing(({ build }, [quotient, rest, ...sources]) => {
    build.value(division, quotient, sources);
    build.value(remainder, rest, sources);
  });

const lowerAbsolute = replacing(({ build, typeOf }, [result, value]) => {
  const type = typeOf(result);
  const sign = build.ashr(type, value, build.constant(type, type.element.bits - 1));
  build.xor(result, build.add(type, value, sign), sign);
});

/** G_ABS, for a target with a conditional negation. */
export const absoluteBySelect: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, value] = registersOf(instruction);
  const type = typeOf(result);
  const zero = build.constant(type, 0);
  const negated = build.sub(type, zero, value);
  build.select(result, build.icmp("sgt", withElementBits(type, 1), value, zero), value, negated);
  return "replaced";
};

/** G_ABS, for a target with a signed maximum. */
export const absoluteByMaximum: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, value] = registersOf(instruction);
  build.value("G_SMAX", result, [value, build.negate(typeOf(result), value)]);
  return "replaced";
};

export const ARITHMETIC: Family = family({
  widenScalar: {
    "G_ADD G_SUB G_MUL G_AND G_OR G_XOR": converting("G_TRUNC", "G_ANYEXT", "G_ANYEXT"),
    "G_SDIV G_SREM": converting("G_TRUNC", "G_SEXT", "G_SEXT"),
    "G_UDIV G_UREM": converting("G_TRUNC", "G_ZEXT", "G_ZEXT"),
    "G_SDIVREM G_UDIVREM": widenQuotientAndRemainder,
    G_ABS: converting("G_TRUNC", "G_SEXT"),
  },
  narrowScalar: {
    "G_AND G_OR G_XOR": narrowBitwise,
    "G_MUL G_UMULH": narrowProduct,
  },
  lower: {
    "G_SMULH G_UMULH": lowerHighProduct,
    G_SREM: remainderBy("G_SDIV"),
    G_UREM: remainderBy("G_UDIV"),
    G_SDIVREM: separately("G_SDIV", "G_SREM"),
    G_UDIVREM: separately("G_UDIV", "G_UREM"),
    G_ABS: lowerAbsolute,
  },
});
