import { convertResult, immediate, integer, type Rewrite, registersOf, s64 } from "mirlit/target";
import { typesOf } from "../types.ts";

const ROUND_TOWARD_ZERO = 1;

export const convertToWord: Rewrite = (cx, conversion) => {
  convertResult(cx, conversion, 0, s64, "G_TRUNC");
  conversion.setOpcode(conversion.opcode === "G_FPTOSI" ? "G_FCVT_W_RV64" : "G_FCVT_WU_RV64");
  conversion.addOperand(immediate(ROUND_TOWARD_ZERO));
  return "kept";
};

/** FCLASS has the two bits for NaNs on top, where the mask has them at the bottom. As in LLVM, the constants skip CSE. */
export const classify: Rewrite = ({ build, machine }, test) => {
  const [result, value] = registersOf(test);
  const { word } = typesOf(machine);
  const classes = Number(test.operand(2, "immediate").value);
  const [mask, zero] = [((classes >> 2) & 0xff) | ((classes & 0b11) << 8), 0].map((constant) =>
    build.emit("G_CONSTANT", [word], [integer(word.bits, constant)], { debugLocation: undefined }).register(0),
  );
  build.icmp("ne", result, build.and(word, build.value("G_FCLASS", word, [value]), mask), zero);
  return "replaced";
};
