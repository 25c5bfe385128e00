// Turns virtual registers into FileCheck variables, under the names that LLVM's script gives them.

const DEFINED_REGISTER = String.raw`(?:dead |undef )*%\d+(?:\.[a-z0-9_]+)?(?::[a-z0-9_]+)?(?:\([<>a-z0-9 ]+\))?`;

// LLVM's script knows only these flags. After any other (nneg, samesign) it leaves the register's number, and so must we.
const KNOWN_FLAG =
  "frame-setup|frame-destroy|nnan|ninf|nsz|arcp|contract|afn|reassoc|nuw|nsw|exact|nofpexcept|nomerge|disjoint";

const DEFINITION = new RegExp(
  `^( *${DEFINED_REGISTER}(?:, ${DEFINED_REGISTER})*) = (?:(?:${KNOWN_FLAG}) )*([A-Zt]\\w+)`,
);

const SHORT_NAMES = new Map([
  ["CONSTANT", "C"],
  ["FCONSTANT", "C"],
  ["IMPLICIT_DEF", "DEF"],
  ["GLOBAL_VALUE", "GV"],
  ["MERGE_VALUES", "MV"],
  ["UNMERGE_VALUES", "UV"],
  ["INTRINSIC", "INT"],
  ["INTRINSIC_W_SIDE_EFFECTS", "INT"],
  ["INSERT_VECTOR_ELT", "IVEC"],
  ["EXTRACT_VECTOR_ELT", "EVEC"],
  ["SHUFFLE_VECTOR", "SHUF"],
]);

/** A variable in a check line. The second group is there for a definition. */
export const VARIABLE = /\[\[(\w+)(:%\[0-9\]\+)?\]\]/g;

function stemOf(opcode: string): string {
  const plain = opcode.replace(/^G_/, "");
  // LLVM keeps as many letters as the suffix has.
  const cut = opcode.endsWith("_PSEUDO") ? plain.slice(0, "_PSEUDO".length) : plain;
  return (SHORT_NAMES.get(cut) ?? cut).replace(/\d$/, "$&_");
}

/** Keeps FileCheck from reading llc's own `{{` or `[[`, as in inline assembly, as a pattern. */
export function asLiteral(text: string): string {
  return text.replace(/\{{2,}|\[{2,}/g, (run) => `{{${`\\${run[0]}`.repeat(run.length)}}}`);
}

/** Matches what llc prints for metadata that the IR lacks: its address, which is another on each run. */
export const ANY_ADDRESS = "<{{0x[0-9a-f]+}}>";

export function withVariables(body: readonly string[]): string[] {
  const names = new Map<string, string>();
  const counts = new Map<string, number>();
  const freshName = (stem: string): string => {
    const count = counts.get(stem) ?? 0;
    counts.set(stem, count + 1);
    return count === 0 ? stem : `${stem}${count}`;
  };
  return body
    .map((line) => asLiteral(line).replace(/<0x[\da-f]+>/g, ANY_ADDRESS))
    .map((line) => {
      const [, results = "", opcode = ""] = DEFINITION.exec(line) ?? [];
      return line.replace(/%\d+\b/g, (register, at: number) => {
        if (at >= results.length) return names.has(register) ? `[[${names.get(register)}]]` : register;
        if (!names.has(register)) names.set(register, freshName(stemOf(opcode)));
        return `[[${names.get(register)}:%[0-9]+]]`;
      });
    });
}
