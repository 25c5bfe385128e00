import { immediate, type Register, type Rewrite } from "mirlit/target";
import { flagged, referenceFlags } from "../../linkage.ts";
import { p0 } from "../types.ts";

/** Added to a tagged global's distance, so that it is never negative and never borrows from the tag. */
const TAG_BIAS = 2n ** 32n;

/** Splits an address into ADRP and G_ADD_LOW, so that a load can fold the low part as its offset. */
export const addressByPage: Rewrite = ({ fn, build, machine }, instruction) => {
  const symbol = instruction.operands[1];
  if (symbol.kind !== "global" || symbol.global.threadLocal) return "kept";
  const flags = referenceFlags({ fn, settings: machine }, symbol.global);
  if (flags.includes("got")) return "kept";

  const register = (): Register =>
    fn.registers.create({ type: p0, registerClass: fn.description.registerClass("GPR64") });
  let page = build.value("ADRP", register(), [flagged(symbol, "page", ...flags)]);
  if (flags.includes("tagged")) {
    page = build.value("MOVKXi", register(), [
      page,
      flagged({ ...symbol, offset: TAG_BIAS }, "g3", "prel"),
      immediate(48),
    ]);
  }
  build.value("G_ADD_LOW", instruction.register(0), [page, flagged(symbol, "pageoff", "nc", ...flags)]);
  return "replaced";
};
