// From a function's assembly to FileCheck's patterns.

import type { Scrub, TargetAssembly } from "../../passes/target/assembly.ts";
import { getOrAdd } from "../../support/maps.ts";
import { memoized } from "../../support/memoized.ts";
import { keptLines } from "../checks/filters.ts";
import type { Header } from "../checks/header.ts";
import { asLiteral } from "../checks/patterns.ts";
import type { CutFunction } from "./cut.ts";

export interface AssemblyFunction extends CutFunction {
  readonly name: string;
  readonly target: TargetAssembly;
}

/** A line keeps its indentation, as two spaces, and loses the rest of its layout. */
export function withoutLayout(text: string): string {
  return text
    .replace(/(?!^)[ \t]+/gm, " ")
    .replace(/^\t/gm, "  ")
    .replace(/ +$/gm, "");
}

/** `--filter-out-after` alone leaves no gap between the checks. */
export const leavesGaps = ({ filters }: Header): boolean => filters.some(({ option }) => option !== "filter-out-after");

const everywhere = memoized((find: RegExp) => new RegExp(find, [...new Set(`${find.flags}gm`)].join("")));

function scrubbed(text: string, { find, put }: Scrub): string {
  return text.replace(everywhere(find), put);
}

/** LLVM's script checks only the last line of such a function. */
const STRESS_TEST = /^stress/;

/** `toAgree` adds the scrubs that are meant only for RUN lines that would otherwise differ. */
export function patternsOf({ name, body, target }: AssemblyFunction, header: Header, toAgree: boolean): string[] {
  const lines = header.filters.length > 0 ? keptLines(body, header.filters).map((at) => body[at]) : body;
  const applies = ({ with: wanted, without: unwanted, onlyToAgree }: Scrub): boolean =>
    (toAgree || !onlyToAgree) && (!wanted || header.has(wanted)) && !(unwanted && header.has(unwanted));
  const scrubs = target.scrubs?.filter(applies) ?? [];
  if (lines.length === 0) return [];
  const patterns = scrubs.reduce(scrubbed, asLiteral(withoutLayout(lines.join("\n")))).split("\n");
  return STRESS_TEST.test(name) && !toAgree ? patterns.slice(-1) : patterns;
}

const MC_NUMBER = /(?<=(?:#|\/\/)\s*<(?:MC(Inst) #|MCOperand (Reg):))\d+(?=[>\s]|$)/g;
export const MC_VARIABLE = /\[\[#MC(?:INST|REG)\d+:?\]\]/g;

/** The numbers that `-asm-show-inst` prints change with any edit to the target, so they become variables. */
export class McVariables {
  readonly #names = { Inst: new Map<string, string>(), Reg: new Map<string, string>() };
  readonly #definedUnder = new Map<string, Set<string>>();

  /** For a block under the last of `prefixes`, which may use what the blocks of any of them define. */
  rewrite(pattern: string, prefixes: readonly string[]): string {
    if (!pattern.includes("<MC")) return pattern;
    const scopes = prefixes.map((prefix) => getOrAdd(this.#definedUnder, prefix, () => new Set<string>()));
    return pattern.replace(MC_NUMBER, (number, instruction?: string) => {
      const kind = instruction ? "Inst" : "Reg";
      const names = this.#names[kind];
      const name = getOrAdd(names, number, () => `MC${kind.toUpperCase()}${names.size + 1}`);
      if (scopes.some((scope) => scope.has(name))) return `[[#${name}]]`;
      scopes.at(-1)!.add(name);
      return `[[#${name}:]]`;
    });
  }
}
