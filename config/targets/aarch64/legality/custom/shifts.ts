// Shifts and bit fields. The patterns that take an immediate want it as a 64-bit constant.
import {
  convertSource,
  findConstant,
  funnelByShifts,
  type Rewrite,
  registersOf,
  s64,
  unsignedValue,
} from "mirlit/target";

export const widenConstantAmount: Rewrite = ({ fn, build }, shift) => {
  const amount = findConstant(fn, shift.register(2))?.value;
  if (amount !== undefined && amount < 32n) shift.setRegister(2, build.constant(s64, amount));
  return "kept";
};

export const widenRotateAmount: Rewrite = (cx, rotate) => {
  convertSource(cx, rotate, 2, s64, "G_ZEXT");
  return "kept";
};

/** EXTR is a G_FSHR by a constant between 0 and the width. */
export const funnelShift: Rewrite = (cx, shift) => {
  const { fn, build, typeOf } = cx;
  const [result, high, low, amount] = registersOf(shift);
  const width = BigInt(typeOf(result).bits);
  const constant = findConstant(fn, amount);
  const count = constant ? unsignedValue(constant) % width : 0n;
  if (count === 0n) return funnelByShifts(cx, shift);
  if (shift.opcode === "G_FSHL") {
    build.value("G_FSHR", result, [high, low, build.constant(s64, width - count)]);
    return "replaced";
  }
  if (typeOf(amount) !== s64 || constant?.value !== count) shift.setRegister(3, build.constant(s64, count));
  return "kept";
};

export const needsConstantField: Rewrite = ({ fn }, extract) =>
  [2, 3].every((index) => findConstant(fn, extract.register(index))) ? "kept" : "unable";
