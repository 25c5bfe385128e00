import type { TargetAssembly } from "mirlit/target";
import { BEFORE_FIRST_BLOCK } from "../common-assembly.ts";

export default {
  skip: BEFORE_FIRST_BLOCK,
  trailer: /^\s+\.(?:set|end)\s/,
  registers: /\$([fw]?)\d+\b/,
} satisfies TargetAssembly;
