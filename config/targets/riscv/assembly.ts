import type { TargetAssembly } from "mirlit/target";
import { BEFORE_FIRST_BLOCK } from "../common-assembly.ts";

export default { skip: BEFORE_FIRST_BLOCK, registers: /\b(?:(f?)[ast]|(v))\d+\b/ } satisfies TargetAssembly;
