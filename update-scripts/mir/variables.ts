// Turns virtual registers into FileCheck variables, under the names that LLVM's script gives them.
import { type Release, releaseHas } from "../../passes/target/releases.ts";
import { asLiteral } from "../checks/patterns.ts";

const DEFINED_REGISTER = String.raw`(?:dead |undef )*%\d+(?:\.[a-z0-9_]+)?(?::[a-z0-9_]+)?(?:\([<>a-z0-9 ]+\))?`;
const DEFINITION = new RegExp(
  String.raw`^( *${DEFINED_REGISTER}(?:, ${DEFINED_REGISTER})*) = ((?:[a-z-]+ )*)([A-Zt]\w+)(?![\w-])`,
);

/** Older scripts leave a result's number after these. A flag that no release has is none of them. */
const LATER_FLAG = /\b(?:unpredictable|noconvergent|nneg|nusw|samesign|inbounds|lr-split) /;

/** The results and the opcode of a line whose results the release's script names. */
function definitionOn(line: string, release: Release): { results: string; opcode: string } {
  const [, results = "", flags = "", opcode = ""] = DEFINITION.exec(line) ?? [];
  const isMissed =
    (!releaseHas(release, "scriptKnowsAllFlags") && LATER_FLAG.test(flags)) ||
    (!releaseHas(release, "scriptKnowsDisjoint") && flags.includes("disjoint ")) ||
    (!releaseHas(release, "scriptNamesPartialDefs") && /undef |\./.test(results));
  return { results: isMissed ? "" : results, opcode };
}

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

function stemOf(opcode: string): string {
  const plain = opcode.replace(/^G_/, "");
  // LLVM keeps as many letters as the suffix has.
  const cut = opcode.endsWith("_PSEUDO") ? plain.slice(0, "_PSEUDO".length) : plain;
  return (SHORT_NAMES.get(cut) ?? cut).replace(/\d$/, "$&_");
}

/** Matches what llc prints for metadata that the IR lacks: its address, which is another on each run. */
export const ANY_ADDRESS = "<{{0x[0-9a-f]+}}>";

const REGISTER = /%\d+\b/g;

export function withVariables(body: readonly string[], release: Release): string[] {
  const lines = body.map((line) => asLiteral(line).replace(/<0x[\da-f]+>/g, ANY_ADDRESS));
  const renames = releaseHas(release, "scriptRenamesRedefinitions");
  const variables = new Map<string, { stem: string; name: string }>();
  /** By stem, how many registers have such a name now. The next name ends in that number. */
  const counts = new Map<string, number>();
  const holders = new Map<string, string>();

  /** Whether the variable is read again before its register gets another. */
  function isLive(name: string, from: number): boolean {
    const holder = holders.get(name);
    if (holder === undefined || variables.get(holder)?.name !== name) return false;
    const mentions = (text: string): boolean => text.match(REGISTER)?.includes(holder) ?? false;
    const next = lines.findIndex((line, index) => index >= from && mentions(line));
    return next === from || (next > from && !mentions(definitionOn(lines[next], release).results));
  }

  function define(register: string, stem: string, lineIndex: number): void {
    const count = counts.get(stem) ?? 0;
    const old = variables.get(register);
    variables.delete(register);
    counts.set(stem, count + 1);
    if (old) counts.set(old.stem, counts.get(old.stem)! - 1);
    // Renaming lowers a count, so the script may take a name that is in use, and its checks then fail.
    let number = count;
    while (isLive(`${stem}${number || ""}`, lineIndex)) number++;
    const name = `${stem}${number || ""}`;
    variables.set(register, { stem, name });
    holders.set(name, register);
  }

  return lines.map((line, index) => {
    const { results, opcode } = definitionOn(line, release);
    return line.replace(REGISTER, (register, at: number) => {
      const isResult = at < results.length;
      if (isResult && (renames || !variables.has(register))) define(register, stemOf(opcode), index);
      const name = variables.get(register)?.name;
      return name === undefined ? register : `[[${name}${isResult ? ":%[0-9]+" : ""}]]`;
    });
  });
}
