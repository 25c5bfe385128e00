// Integer comparisons, and the minimum, maximum and three-way comparison that come down to them.
import { greatestCommonDivisor } from "../../mir/analysis/bits.ts";
import { booleanContentOf } from "../../mir/analysis/booleans.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { IntPredicate } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { scalar, type Type, withElementBits } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import type { Legalization } from "../hooks.ts";
import { padInto, piecesOf, split } from "../parts.ts";

/** Either extension keeps the unsigned order. */
function unsignedExtension({ target, machine }: Legalization, from: Type, to: Type): Opcode {
  return target.prefersSignExtension?.(from, to, machine) ? "G_SEXT" : "G_ZEXT";
}

const widenCompared: Handler = (cx, instruction, step) => {
  const signed = instruction.operand(1, "intPredicate").predicate.startsWith("s");
  const extension = signed ? "G_SEXT" : unsignedExtension(cx, cx.typeOf(instruction.register(2)), step.type);
  return converting(null, null, extension, extension)(cx, instruction, step);
};

const widenUnsignedExtreme: Handler = (cx, instruction, step) => {
  const extension = unsignedExtension(cx, cx.typeOf(instruction.register(0)), step.type);
  return converting("G_TRUNC", extension, extension)(cx, instruction, step);
};

/** Not zero where any part differs. */
function differenceOf(build: Builder, left: readonly Register[], right: readonly Register[]): Register {
  const type = build.typeOf(left[0]);
  const differences = left.flatMap((part, index) => {
    const own = build.typeOf(part);
    const difference = build.xor(own, part, right[index]);
    if (own === type) return [difference];
    const pieces = piecesOf(build, difference, scalar(greatestCommonDivisor(own.bits, type.bits)));
    return padInto(build, pieces, type, own, "G_ZEXT").slice(0, 1);
  });
  return differences.reduce((either, next) => build.or(type, either, next));
}

const narrowCompared = replacing(({ build, typeOf }, [result, ...sources], { type, instruction }) => {
  const { predicate } = instruction.operand(1, "intPredicate");
  if (type.kind === "vector") return "unable";
  const [left, right] = sources.map((source) => split(build, source, type));
  if (predicate === "eq" || predicate === "ne") {
    const zero = build.constant(type, 0);
    build.icmp(predicate, result, differenceOf(build, left, right), zero);
    return;
  }
  // The highest part that differs decides, and only the top one has a sign.
  const flag = typeOf(result);
  const unsigned = predicate.replace("s", "u") as IntPredicate;
  let verdict = build.icmp(unsigned, build.fresh(flag), left[0], right[0]);
  for (let index = 1; index < left.length; index++) {
    const isTop = index === left.length - 1;
    const decided = isTop ? result : build.fresh(flag);
    const own = build.icmp(isTop ? predicate : unsigned, flag, left[index], right[index]);
    verdict = build.select(decided, build.icmp("eq", flag, left[index], right[index]), verdict, own);
  }
});

const choosingBy = (wins: IntPredicate): Handler =>
  replacing(({ build, typeOf }, [result, left, right]) => {
    build.select(result, build.icmp(wins, withElementBits(typeOf(result), 1), left, right), left, right);
  });

const lowerThreeWay = replacing(({ build, typeOf, target, machine }, [result, left, right], { instruction }) => {
  const type = typeOf(result);
  const zero = build.constant(type, 0);
  const predicates: IntPredicate[] = hasTrait(instruction.opcode, "signed") ? ["sgt", "slt"] : ["ugt", "ult"];
  const [isGreater, isLess] = predicates.map((predicate) =>
    build.icmp(predicate, withElementBits(type, 1), left, right),
  );
  const content = booleanContentOf(build.booleans, type);
  if (content === "undefined" || target.prefersSelects?.(typeOf(left), machine)) {
    const unlessLess = build.select(type, isGreater, build.constant(type, 1), zero);
    build.select(result, isLess, build.constant(type, -1), unlessLess);
  } else {
    const flags = content === "allOnes" ? [isLess, isGreater] : [isGreater, isLess];
    const extended = flags.map((flag) => build.value(build.booleanExtension(type), type, [flag]));
    build.value("G_SUB", result, extended);
  }
});

export const COMPARISONS: Family = family({
  widenScalar: {
    G_ICMP: byTypeIndex(converting("G_TRUNC"), widenCompared),
    "G_SMIN G_SMAX": converting("G_TRUNC", "G_SEXT", "G_SEXT"),
    "G_UMIN G_UMAX": widenUnsignedExtreme,
  },
  narrowScalar: {
    G_ICMP: byTypeIndex(converting("G_ZEXT"), narrowCompared),
  },
  lower: {
    G_SMIN: choosingBy("slt"),
    G_SMAX: choosingBy("sgt"),
    G_UMIN: choosingBy("ult"),
    G_UMAX: choosingBy("ugt"),
    "G_SCMP G_UCMP": lowerThreeWay,
  },
});
