import type { TargetAssembly } from "mirlit/target";

export default {
  // The descriptor or the global entry point comes first, and has no comment.
  skip: /^[^#]*$/,
  trailer: /^\s*\.(?:long|quad|v?byte)\s/,
  // LLVM's script finds no other.
  names: /^[^.]+$/,
  variants: [
    {
      objectFormats: ["xcoff"],
      end: /# Traceback table begin/,
      trailer: /^\s*\.(?:long|quad|v?byte)\s|^L\.\.(?!(?:BB\d+_|tmp)\d+:)\S+:$/,
    },
  ],
  scrubs: [
    { find: /# (?:=>This Inner Loop Header|in Loop):.*/, put: "#" },
    { find: /(\S) ?#$/, put: "$1" },
  ],
  // Without -ppc-asm-full-reg-names, a register looks like any number.
  registers: /\b(r|f|v|vs|cr)\d+\b/,
} satisfies TargetAssembly;
