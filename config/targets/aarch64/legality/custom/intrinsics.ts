// Intrinsics that become other instructions, or that change their types.
import { convertSource, type Extension, type Opcode, type Rewrite, registersOf, s64 } from "mirlit/target";
import { v2s64, v4s32 } from "../types.ts";
import { copyArgumentList, prefetchByFields } from "./memory.ts";

function becomes(opcode: Opcode): Rewrite {
  return ({ build }, call) => {
    const [result, ...sources] = registersOf(call);
    build.value(opcode, result, sources);
    return "replaced";
  };
}

function vectorBecomes(opcode: Opcode): Rewrite {
  return (cx, call) => (cx.typeOf(call.register(0)).kind === "vector" ? becomes(opcode)(cx, call) : "kept");
}

/** IR declares a result of at least 32 bits, where the instruction gives one lane. */
function reducesToLane(extension: Extension): Rewrite {
  return ({ build, typeOf }, call) => {
    const [result, source] = registersOf(call);
    if (typeOf(result) === typeOf(source).element) return "kept";
    const lane = build.fresh(typeOf(source).element);
    call.setRegister(0, lane);
    build.after(call).resize(extension, result, lane);
    return "kept";
  };
}

/** The sum arrives in lane 0 of a vector register. */
function sumsLong(opcode: Opcode): Rewrite {
  return ({ build, typeOf }, call) => {
    const [result, source] = registersOf(call);
    const type = typeOf(result).kind === "scalar" && typeOf(result).bits <= 32 ? v4s32 : v2s64;
    const sums = build.value(opcode, type, [source]);
    build.resize("G_ANYEXT", result, build.value("G_EXTRACT_VECTOR_ELT", type.element, [sums, build.constant(s64, 0)]));
    return "replaced";
  };
}

// biome-ignore format: signed beside unsigned
const NEON: Readonly<Record<string, Rewrite>> = {
  abs: becomes("G_ABS"),
  smin: becomes("G_SMIN"), umin: becomes("G_UMIN"), fmin: becomes("G_FMINIMUM"), fminnm: becomes("G_FMINNUM"),
  smax: becomes("G_SMAX"), umax: becomes("G_UMAX"), fmax: becomes("G_FMAXIMUM"), fmaxnm: becomes("G_FMAXNUM"),
  smull: becomes("G_SMULL"), umull: becomes("G_UMULL"),
  saddlp: becomes("G_SADDLP"), uaddlp: becomes("G_UADDLP"),
  saddlv: sumsLong("G_SADDLV"), uaddlv: sumsLong("G_UADDLV"),
  sqadd: vectorBecomes("G_SADDSAT"), uqadd: vectorBecomes("G_UADDSAT"),
  sqsub: vectorBecomes("G_SSUBSAT"), uqsub: vectorBecomes("G_USUBSAT"),
  saddv: reducesToLane("G_SEXT"), uaddv: reducesToLane("G_ZEXT"),
  sminv: reducesToLane("G_SEXT"), uminv: reducesToLane("G_ZEXT"),
  smaxv: reducesToLane("G_SEXT"), umaxv: reducesToLane("G_ZEXT"),
};

export const INTRINSICS: Readonly<Record<string, Rewrite>> = {
  ...Object.fromEntries(Object.entries(NEON).map(([name, rewrite]) => [`llvm.aarch64.neon.${name}`, rewrite])),
  "llvm.aarch64.prefetch": prefetchByFields,
  "llvm.va_copy": copyArgumentList,
  "llvm.vector.reverse": () => "unable",
  "llvm.aarch64.mops.memset.tag"(cx, call) {
    if (cx.typeOf(call.register(3)) !== s64) convertSource(cx, call, 3, s64, "G_ANYEXT");
    return "kept";
  },
  "llvm.get.dynamic.area.offset"({ build }, call) {
    build.constant(call.register(0), 0);
    return "replaced";
  },
};
