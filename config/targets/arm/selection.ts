// What ARM's patterns need in order to run. It has no renderers: the SDNodeXForms run in their place.

import { hook, type TargetSelection } from "mirlit/target";
import { measureCallFrames } from "../common-conventions.ts";

const FLOAT_CLASSES: Readonly<Record<number, string | undefined>> = { 16: "HPR", 32: "SPR", 64: "DPR", 128: "QPR" };

export default {
  before: [
    hook("copy", "COPY", (selection, copy) => {
      const result = copy.register(0);
      return !selection.typeOf(result) || selection.constrain(result, selection.classFor(result));
    }),
  ],
  classFor: (_, type, bank) => (bank.startsWith("FPR") ? FLOAT_CLASSES[type.bits] : "GPR"),
  pointerClass: ({ fn }) => (fn.subtarget.has("thumb-mode") && !fn.subtarget.has("thumb2") ? "tGPR" : "GPR"),
  end: ({ fn }) => measureCallFrames(fn),
} satisfies TargetSelection;
