import type { TargetConventions, Triple } from "mirlit/target";
import { CALL_FRAME, pointerBits, prefixed } from "../common-conventions.ts";

function defaultAbi({ architecture, environment }: Triple): string {
  if (environment.endsWith("abin32") || architecture.includes("n32")) return "n32";
  return architecture.includes("64") ? "n64" : "o32";
}

export default {
  dataLayout(triple, asked) {
    const abi = asked || defaultAbi(triple);
    const order = triple.architecture.endsWith("el") ? "e" : "E";
    const integers = "i8:8:32-i16:16:32-i64:64";
    if (abi === "o32") return `${order}-m:m-p:32:32-${integers}-n32-S64`;
    return `${order}-m:e-${abi === "n32" ? "p:32:32-" : ""}${integers}-i128:128-n32:64-S128`;
  },
  functionAlignment: ({ subtarget }) => (subtarget.has("gp64") ? 8 : 4),
  operandFlags: {
    direct: [
      ...prefixed("mips-", "got got-call gprel abs-hi abs-lo tlsgd tlsldm dtprel-hi dtprel-lo gottprel tprel-hi"),
      ...prefixed("mips-", "tprel-lo gpoff-hi gpoff-lo got-disp got-page got-ofst higher highest got-hi16 got-lo16"),
      ...prefixed("mips-", "call-hi16 call-lo16 jalr"),
    ],
  },
  memoryFlags: [],
  targetIndices: [],
  stackIds: [],
  callFrame: CALL_FRAME,
  vectorIndexBits: pointerBits,
} satisfies TargetConventions;
