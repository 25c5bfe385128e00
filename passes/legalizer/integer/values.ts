// Constants, undefined values, and operations that pass a value on as it is.
import { unsignedValue } from "../../mir/analysis/constants.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import { integer } from "../../mir/operands.ts";
import { withElement } from "../../target/types.ts";
import { converting, convertResult } from "../convert.ts";
import { type Family, family, type Handler } from "../family.ts";
import { join, partTypes } from "../parts.ts";

/** A width that is not whole bytes is likely a boolean or a bit field, whose users want zeros above it. */
const widenConstant: Handler = (cx, instruction, { type }) => {
  const literal = instruction.operand(1, "integer");
  instruction.setOperand(1, integer(type.bits, literal.bits % 8 === 0 ? literal.value : unsignedValue(literal)));
  convertResult(cx, instruction, 0, type, "G_TRUNC");
  return "kept";
};

const narrowConstant: Handler = ({ build, typeOf }, instruction, { type }) => {
  const result = instruction.register(0);
  const { value } = instruction.operand(1, "integer");
  const parts = partTypes(typeOf(result), type).map((part, index) =>
    build.constant(part, value >> BigInt(index * type.bits)),
  );
  join(build, result, parts);
  return "replaced";
};

const narrowUndefined: Handler = ({ build, typeOf }, instruction, { type }) => {
  const result = instruction.register(0);
  const whole = typeOf(result);
  if (whole.kind === "vector" || whole.bits % type.bits !== 0)
    build.anyext(result, build.undef(withElement(whole, type.element)));
  else
    build.merge(
      result,
      partTypes(whole, type).map((part) => build.undef(part)),
    );
  return "replaced";
};

const narrowPassing: Handler = ({ build, typeOf }, instruction, { type }) => {
  const [result, source] = registersOf(instruction);
  if (typeOf(result).bits % type.bits !== 0) return "unable";
  build.merge(
    result,
    build.unmerge(type, source).map((part) => build.value(instruction.opcode, type, [part])),
  );
  return "replaced";
};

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
