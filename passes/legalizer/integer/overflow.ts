// Sums and products that report a carry or an overflow.
import { resultsOf, sourcesOf } from "../../mir/analysis/definitions.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { s1 } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import { join, split } from "../parts.ts";
import { extensionFor } from "./arithmetic.ts";

/** The forms of a sum and of a difference. Each pair is without a carry coming in, and with one. */
const ADD = { plain: "G_ADD", unsigned: ["G_UADDO", "G_UADDE"], signed: ["G_SADDO", "G_SADDE"] } as const;
const SUB = { plain: "G_SUB", unsigned: ["G_USUBO", "G_USUBE"], signed: ["G_SSUBO", "G_SSUBE"] } as const;

const formsOf = (opcode: Opcode) => (hasTrait(opcode, "subtracts") ? SUB : ADD);

/** The wide sum is exact, so the narrow one overflowed if it does not extend back to it. */
const widenSum = replacing(({ build, typeOf }, [result, overflow, left, right, carry], { type, instruction }) => {
  const extend = (value: Register): Register => build.value(extensionFor(instruction.opcode), type, [value]);
  const terms = [extend(left), extend(right)];
  const forms = formsOf(instruction.opcode);
  const sum =
    carry === undefined
      ? build.value(forms.plain, type, terms)
      : build.build(forms.unsigned[1], [type, typeOf(overflow)], [...terms, carry]).register(0);
  build.icmp("ne", overflow, sum, extend(build.trunc(typeOf(result), sum)));
  build.trunc(result, sum);
});

const widenCarries: Handler = (cx, instruction, step) => {
  const carryIn = hasTrait(instruction.opcode, "takesCarry") ? cx.build.booleanExtension(step.type) : null;
  return converting(null, "G_TRUNC", null, null, carryIn)(cx, instruction, step);
};

const widenProduct = replacing(({ build, typeOf }, [result, overflow, ...sources], { type, instruction }) => {
  const { opcode } = instruction;
  const { bits } = typeOf(result).element;
  const factors = sources.map((source) => build.value(extensionFor(opcode), type, [source]));
  const isExact = type.element.bits >= 2 * bits;
  const [product, wideOverflow] = resultsOf(
    isExact ? build.build("G_MUL", [type], factors) : build.build(opcode, [type, typeOf(overflow)], factors),
  );
  build.trunc(result, product);
  const extended = hasTrait(opcode, "signed")
    ? build.sextInReg(type, product, bits)
    : build.zextInReg(type, product, bits);
  if (isExact) build.icmp("ne", overflow, product, extended);
  else build.or(overflow, wideOverflow, build.icmp("ne", typeOf(overflow), product, extended));
});

/** A chain of carries, of which only the last may be signed. */
const narrowSum: Handler = ({ build, typeOf }, instruction, { type }) => {
  const { opcode } = instruction;
  const [result, carryOut] = resultsOf(instruction);
  if (typeOf(result).kind === "vector") return "unable";
  const sources = sourcesOf(instruction);
  const [left, right] = sources.slice(0, 2).map((source) => split(build, source, type));
  let carry = sources.slice(2);
  const parts = left.map((part, index) => {
    const reportsOverflow = index === left.length - 1 && carryOut !== undefined;
    const step = formsOf(opcode)[reportsOverflow && hasTrait(opcode, "signed") ? "signed" : "unsigned"][carry.length];
    const link = build.build(step, [typeOf(part), reportsOverflow ? carryOut : s1], [part, right[index], ...carry]);
    carry = [link.register(1)];
    return link.register(0);
  });
  join(build, result, parts);
  return "replaced";
};

// The lowerings below compute a sum into a clone and copy it, where the flag reads it: the result itself may be dead.

const lowerUnsignedAdd = replacing(({ fn, build }, [result, carry, left, right]) => {
  const sum = build.add(fn.registers.clone(result), left, right);
  build.icmp("ult", carry, sum, right);
  build.copy(result, sum);
});

const lowerUnsignedSubtract = replacing(({ build }, [result, borrow, left, right]) => {
  build.sub(result, left, right);
  build.icmp("ult", borrow, left, right);
});

/** Either step may carry. The second does only when it takes an incoming carry across zero. */
const lowerWithCarry = replacing(({ fn, build, typeOf }, [result, carryOut, left, right, carryIn], { instruction }) => {
  const [type, flag] = [typeOf(result), typeOf(carryOut)];
  const adds = instruction.opcode === "G_UADDE";
  const opcode = adds ? "G_ADD" : "G_SUB";
  const total = adds ? fn.registers.clone(result) : result;
  const partial = build.value(opcode, type, [left, right]);
  const firstCarry = build.icmp(adds ? "ult" : "ugt", flag, partial, left);
  build.value(opcode, total, [partial, build.resize("G_ZEXT", type, carryIn)]);
  const isAtZero = build.icmp("eq", flag, adds ? total : partial, build.constant(type, 0));
  build.or(carryOut, firstCarry, build.and(flag, isAtZero, carryIn));
  if (adds) build.copy(result, total);
});

/** It overflows if the result lies on the wrong side of the left operand, for the sign of the right one. */
const lowerSignedSum = replacing(({ fn, build, typeOf }, [result, overflow, left, right], { instruction }) => {
  const forms = formsOf(instruction.opcode);
  const sum = build.value(forms.plain, fn.registers.clone(result), [left, right]);
  const zero = build.constant(typeOf(result), 0);
  const hasFallen = build.icmp("slt", typeOf(overflow), sum, left);
  const shouldFall = build.icmp(forms === ADD ? "slt" : "sgt", typeOf(overflow), right, zero);
  build.xor(overflow, shouldFall, hasFallen);
  build.copy(result, sum);
});

/** It overflows unless the high half only extends the low one. */
const lowerProduct = replacing(({ build, typeOf }, [result, overflow, ...factors], { instruction }) => {
  const type = typeOf(result);
  const signed = hasTrait(instruction.opcode, "signed");
  const low = build.emit("G_MUL", [result], factors, { flags: instruction.flags });
  const high = build.before(low).value(signed ? "G_SMULH" : "G_UMULH", type, factors);
  const zero = build.constant(type, 0);
  build.before(instruction);
  const expected = signed ? build.ashr(type, result, build.constant(type, type.element.bits - 1)) : zero;
  build.icmp("ne", overflow, high, expected);
});

const CARRYING = "G_UADDO G_USUBO G_SADDO G_SSUBO G_UADDE G_USUBE G_SADDE G_SSUBE";

export const OVERFLOW: Family = family({
  widenScalar: {
    [CARRYING]: byTypeIndex(widenSum, widenCarries),
    "G_UMULO G_SMULO": byTypeIndex(widenProduct, converting(null, "G_TRUNC")),
  },
  narrowScalar: {
    [`G_ADD G_SUB ${CARRYING}`]: byTypeIndex(narrowSum),
  },
  lower: {
    G_UADDO: lowerUnsignedAdd,
    G_USUBO: lowerUnsignedSubtract,
    "G_UADDE G_USUBE": lowerWithCarry,
    "G_SADDO G_SSUBO": lowerSignedSum,
    "G_UMULO G_SMULO": lowerProduct,
  },
});
