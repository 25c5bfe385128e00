import type { TargetAssembly } from "mirlit/target";
import { CFI_START, END_COMMENT } from "../common-assembly.ts";

export default {
  skip: CFI_START,
  variants: [{ objectFormats: ["macho"], end: END_COMMENT, trailer: /^\s*\.cfi_endproc/ }],
  registers: /\b([wxbhsdqvzp])\d+\b/,
} satisfies TargetAssembly;
