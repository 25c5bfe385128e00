// What a function's attributes say about its floating-point instructions.
import { Flag } from "../../mir/flags.ts";
import type { Cell } from "../machine/cell.ts";
import type { Translator } from "../translate.ts";
import { passingOn } from "./floats.ts";
import { applyRule, type DenormalMode } from "./lane.ts";
import { formatOfWidth } from "./soft-float.ts";

/** llc has no attribute for `-fp-contract=fast`, so `equiv` gives functions this one. */
export const FUSES_ATTRIBUTE = "fp-contract-fast";

/** Attributes that act as a flag on each floating-point instruction. */
const FLAG_ATTRIBUTES = [
  ["no-nans-fp-math", Flag.NoNaNs],
  ["no-infs-fp-math", Flag.NoInfs],
  ["no-signed-zeros-fp-math", Flag.NoSignedZeros],
  ["approx-func-fp-math", Flag.ApproximateFunctions],
  [
    "unsafe-fp-math",
    Flag.Reassociate | Flag.NoSignedZeros | Flag.AllowReciprocal | Flag.Contract | Flag.ApproximateFunctions,
  ],
  [FUSES_ATTRIBUTE, Flag.Contract],
] as const;

/** No run shows what these allow. */
const LICENCES = Object.entries({
  reassoc: Flag.Reassociate,
  arcp: Flag.AllowReciprocal,
  contract: Flag.Contract,
  afn: Flag.ApproximateFunctions,
});

/** Of a floating-point instruction. AFTER keeps to its own, since a lowering may make a NaN on the way. */
export function floatFlagsOf({ instruction, fn, isBefore, licences }: Translator): number {
  const attributes = isBefore ? FLAG_ATTRIBUTES.filter(([name]) => fn.attributes.get(name) === "true") : [];
  const flags = attributes.reduce((all, [, flag]) => all | flag, instruction.flags);
  for (const [name, flag] of LICENCES) if (flags & flag) licences.add(`the flag '${name}'`);
  return flags;
}

/** For the lanes that a G_SELECT or a G_PHI gives. Only its own flags say that they are floats. */
export function withFloatFlags(op: Translator, lanes: readonly Cell[]): readonly Cell[] {
  const flags = op.instruction.flags & (Flag.NoNaNs | Flag.NoInfs | Flag.NoSignedZeros);
  const [{ width }] = lanes;
  if (flags === 0 || !formatOfWidth(width)) return lanes;
  const isBfloat = op.type(0).numberKind === "bfloat";
  const rule = passingOn(op.lane(width, [width], { flags, bfloats: [isBfloat, isBfloat] }));
  return lanes.map((cell) => applyRule(op, rule, [cell], flags));
}

/** The attribute is `output,input`, or one mode for both. */
export function denormalMode({ fn, world, terms }: Translator, width: number, side: "input" | "output"): DenormalMode {
  const stated =
    (width === 32 ? fn.attributes.get("denormal-fp-math-f32") : undefined) ?? fn.attributes.get("denormal-fp-math");
  const mode = stated?.split(",").at(side === "output" ? 0 : -1);
  // The hardware is not put in another mode.
  if (world.hardware)
    return {
      flushes: terms.false,
      keepsSign: true,
      isAvoided: world.hardware.avoidsSubnormals || (mode ?? "ieee") !== "ieee",
    };
  if (mode === "dynamic") return { flushes: world.flag("flushing of subnormals"), keepsSign: true };
  const flushes = mode === "preserve-sign" || mode === "positive-zero";
  return { flushes: flushes ? terms.true : terms.false, keepsSign: mode !== "positive-zero" };
}
