import type { TargetAssembly } from "mirlit/target";

export default {
  // A kernel's descriptor comes before its end, in another section.
  end: /^\s*\.(?:Lfunc_end\d+:|section)/,
  registers: /\b([sva])(?:\d+\b|(\[)\d+:\d+\])/,
} satisfies TargetAssembly;
