import type { TargetAssembly } from "mirlit/target";
import { CFI_START, END_COMMENT, LOCAL_ALIAS } from "../common-assembly.ts";

export default {
  variants: [
    {
      objectFormats: ["elf"],
      skip: new RegExp(String.raw`${LOCAL_ALIAS.source}|func_begin\d+:|\.fnstart`),
      // LLVM's script finds no other.
      names: /^[\w$]+$/,
    },
    { triples: /^thumb(?:v5)?-macho/, skip: CFI_START, end: /^\s*\.cfi_endproc/ },
    { triples: /^thumbv7s-apple-darwin/, end: /^\s*\.data_region$/ },
    { objectFormats: ["macho"], end: END_COMMENT },
  ],
  registers: /\b([rsdq])\d+\b/,
} satisfies TargetAssembly;
