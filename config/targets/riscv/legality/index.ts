import { s32, s64, type TargetLegality } from "mirlit/target";
import { CALLS } from "./calls.ts";
import { copyArgumentList } from "./custom/addresses.ts";
import { SIGN_BITS } from "./custom/words.ts";
import { defineFloats } from "./floats.ts";
import { defineIntegers } from "./integers.ts";
import { defineMemory } from "./memory.ts";
import { typesOf } from "./types.ts";
import { defineValues } from "./values.ts";
import { defineVectors } from "./vectors.ts";

export default {
  defineRules(rules, machine) {
    const types = typesOf(machine);
    for (const define of [defineValues, defineIntegers, defineFloats, defineMemory, defineVectors])
      define(rules, types, machine);
  },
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
