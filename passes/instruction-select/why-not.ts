// Why no rule took an instruction, beyond the rules that came closest: patterns that were skipped, and LLVM's own C++.

import { join } from "node:path";
import type { LoadedRules } from "../rules/rule.ts";
import { sourcesBeside } from "../target/cxx-sources.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Target } from "../target/target.ts";

const SKIPPED_SHOWN = 5;

export function skippedNotes(rules: LoadedRules, opcode: Opcode): string[] {
  const skipped = rules.skipped().filter(({ opcodes }) => opcodes[0] === opcode);
  const notes = skipped
    .slice(0, SKIPPED_SHOWN)
    .map(
      ({ file, line, source, reason }) =>
        `${file}:${line}: the pattern ${source} is skipped, by llvm-tblgen too: ${reason}`,
    );
  const more = `${skipped.length - SKIPPED_SHOWN} more patterns are skipped: see 'mirlit rules --show=skipped --opcode=${opcode}'`;
  return skipped.length > SKIPPED_SHOWN ? [...notes, more] : notes;
}

/** Tells a gap of LLVM's from C++ that mirlit lacks. */
export function ownSelectorNotes(target: Target, opcode: Opcode): string[] {
  const { td, llvmSrc } = target.source;
  const root = td ?? (llvmSrc && join(llvmSrc, "lib/Target", target.name, `${target.name}.td`));
  const sources = root ? sourcesBeside(root, "InstructionSelector.cpp") : [];
  const label = new RegExp(`\\bcase \\w+::${opcode}:`);
  for (const { path, text } of sources) {
    const line = text.split("\n").findIndex((each) => label.test(each));
    if (line >= 0)
      return [
        `${path}:${line + 1}: LLVM's C++ has a case for ${opcode}, and may select it; mirlit needs a hook for that`,
      ];
  }
  if (sources.length > 0)
    return [`the target's C++ has no case for ${opcode} either, so this is likely a gap of LLVM's`];
  return target.isBuiltIn ? [] : ["if the target's own selector takes it in C++, mirlit needs a hook for that"];
}
