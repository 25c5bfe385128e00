// Constants, undefined values, and operations that pass a value on as it is.
import { unsignedValue } from "../../mir/analysis/constants.ts";
import { integer } from "../../mir/operands.ts";
import { withElement } from "../../target/types.ts";
import { converting, convertResult } from "../convert.ts";
import { type Family, family, type Handler, replacing } from "../family.ts";
import { join, partTypes } from "../parts.ts";

/** A width that is not whole bytes is likely a boolean or a bit field, whose users want zeros above it. */
const widenConstant: Handler = (cx, instruction, { type }) => {
  const literal = instruction.operand(1, "integer");
  instruction.setOperand(1, integer(type.bits, literal.bits % 8 === 0 ? literal.value : unsignedValue(literal)));
  convertResult(cx, instruction, 0, type, "G_TRUNC");
  return "kept";
};

const narrowConstant = replacing(({ build, typeOf }, [result], { type, instruction }) => {
  const { value } = instruction.operand(1, "integer");
  const parts = partTypes(typeOf(result), type).map((part, index) =>
    build.constant(part, value >> BigInt(index * type.bits)),
  );
  join(build, result, parts);
});

const narrowUndefined = replacing(({ build, typeOf }, [result], { type }) => {
  const whole = typeOf(result);
  if (whole.kind === "vector" || whole.bits % type.bits !== 0) {
    build.anyext(result, build.undef(withElement(whole, type.element)));
    return;
  }
  const parts = partTypes(whole, type).map((part) => build.undef(part));
  build.merge(result, parts);
});

const narrowPassing = replacing(({ build, typeOf }, [result, source], { type, instruction }) => {
  if (typeOf(result).bits % type.bits !== 0) return "unable";
  const computed = build.unmerge(type, source).map((part) => build.value(instruction.opcode, type, [part]));
  build.merge(result, computed);
});

export const VALUES: Family = family({
  widenScalar: {
    G_CONSTANT: widenConstant,
    G_IMPLICIT_DEF: converting("G_TRUNC"),
    "G_FREEZE G_CONSTANT_FOLD_BARRIER": converting("G_TRUNC", "G_ANYEXT"),
  },
  narrowScalar: {
    G_CONSTANT: narrowConstant,
    G_IMPLICIT_DEF: narrowUndefined,
    "G_FREEZE G_CONSTANT_FOLD_BARRIER": narrowPassing,
  },
});
