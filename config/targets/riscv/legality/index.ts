import { s32, s64, type TargetLegality } from "mirlit/target";
import { CALLS } from "./calls.ts";
import { copyArgumentList } from "./custom/addresses.ts";
import { SIGN_BITS } from "./custom/words.ts";
import { defineTable } from "./table.ts";

export default {
  defineRules: defineTable,
  intrinsics: { "llvm.va_copy": copyArgumentList },
  otherIntrinsics: "unsupported",
  booleans: { scalar: "one", vector: "one" },
  signBits: SIGN_BITS,
  stackPointer: "X2",
  prefersSignExtension: (from, to, { subtarget }) => subtarget.has("64bit") && from === s32 && to === s64,
  allowsMisaligned: ({ type }, { subtarget }) =>
    subtarget.has(type?.kind === "vector" ? "unaligned-vector-mem" : "unaligned-scalar-mem"),
  calls: CALLS,
} satisfies TargetLegality;
