// Why no rule took an instruction, beyond the rules that came closest: patterns that were skipped, and LLVM's own C++.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { LoadedRules } from "../rules/rule.ts";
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

/** The sources of the target's own selector, which lie beside its .td files. */
function selectorSources({ name, source: { td, llvmSrc } }: Target): string[] {
  const folder = td ? dirname(td) : llvmSrc && join(llvmSrc, "lib/Target", name);
  const folders = folder ? [folder, join(folder, "GISel")].filter((each) => existsSync(each)) : [];
  return folders.flatMap((each) =>
    readdirSync(each).flatMap((file) => (file.endsWith("InstructionSelector.cpp") ? join(each, file) : [])),
  );
}

/** Tells a gap of LLVM's from C++ that mirlit lacks. */
export function ownSelectorNotes(target: Target, opcode: Opcode): string[] {
  const sources = selectorSources(target);
  for (const path of sources) {
    const line = readFileSync(path, "utf8")
      .split("\n")
      .findIndex((text) => new RegExp(`\\bcase \\w+::${opcode}:`).test(text));
    if (line >= 0)
      return [
        `${path}:${line + 1}: LLVM's C++ has a case for ${opcode}, and may select it; mirlit needs a hook for that`,
      ];
  }
  if (sources.length > 0)
    return [`the target's C++ has no case for ${opcode} either, so this is likely a gap of LLVM's`];
  return target.isBuiltIn ? [] : ["if the target's own selector takes it in C++, mirlit needs a hook for that"];
}
