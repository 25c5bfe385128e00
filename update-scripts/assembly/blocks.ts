// Writes the block of checks for one function and prefix.
import { isDeepStrictEqual } from "node:util";
import { memoized } from "../../support/memoized.ts";
import type { Header } from "../checks/header.ts";
import { noInstruction } from "../checks/obstacles.ts";
import { asLiteral } from "../checks/patterns.ts";
import { choosePrefixes, type PrefixChoice, type RunOutput, runsWith } from "../checks/prefixes.ts";
import type { Block } from "../checks/rewrite.ts";
import { isInstruction } from "./cut.ts";
import { type AssemblyFunction, leavesGaps, McVariables, patternsOf } from "./patterns.ts";

type Run = RunOutput<AssemblyFunction>;
type Patterns = readonly string[];

/** Make one for each test. Ask for its blocks in file order, since the first to use a variable defines it. */
export class BlockWriter {
  readonly #runs: readonly Run[];
  readonly #header: Header;
  readonly #variables = new McVariables();

  constructor(runs: readonly Run[], header: Header) {
    this.#runs = runs;
    this.#header = header;
  }

  /** In a MIR file, the functions are in the embedded module. */
  get commentStart(): string {
    return this.#header.commentMark === "#" ? "  ;" : ";";
  }

  /** Gives, for a prefix, the patterns that all its RUN lines meet, if there are such. */
  readonly agreedPatterns = memoized((name: string): ((prefix: string) => Patterns | undefined) => {
    const usual = memoized((fn: AssemblyFunction) => patternsOf(fn, this.#header, false));
    const toAgree = memoized((fn: AssemblyFunction) => patternsOf(fn, this.#header, true));
    return memoized((prefix) => {
      const printed = runsWith(prefix, this.#runs).map(({ functions }) => functions.get(name));
      if (!printed.every((fn) => fn !== undefined)) return undefined;
      const [first, ...others] = printed;
      const shared = [usual, toAgree].find((patterns) =>
        others.every((fn) => isDeepStrictEqual(patterns(fn), patterns(first))),
      );
      return shared?.(first);
    });
  });

  /** Each RUN line takes the first of its prefixes under which all output agrees. */
  choose(name: string): PrefixChoice<Patterns> {
    const choice = choosePrefixes(name, this.#runs, this.agreedPatterns(name));
    // A RUN line that got two blocks would look for the label twice.
    const blocks = new Map(choice.blocks);
    for (const prefix of blocks.keys()) {
      const hasAnother = ({ prefixes }: Run): boolean => prefixes.some((each) => each !== prefix && blocks.has(each));
      if (runsWith(prefix, this.#runs).every(hasAnother)) blocks.delete(prefix);
    }
    return { ...choice, blocks };
  }

  /** `scope` has the prefixes whose variables the block may use, its own last. */
  block(name: string, patterns: Patterns, scope: readonly string[]): Block {
    const hasGaps = leavesGaps(this.#header);
    const start = `${this.commentStart} ${scope.at(-1)}`;
    const checks = patterns.map((pattern, index) => {
      if (index === 0 && !hasGaps) return `${start}:       ${pattern}`;
      if (pattern === "") return `${start}-EMPTY:`;
      return `${start}${hasGaps ? "" : "-NEXT"}:  ${this.#variables.rewrite(pattern, scope)}`;
    });
    return {
      lines: [`${start}-LABEL: ${asLiteral(`${name}:`)}`, ...checks],
      regression(old) {
        const lostAll = !patterns.some(isInstruction) && old.length > checks.length + 1 && old.some(isInstruction);
        return lostAll ? noInstruction(name, hasGaps) : undefined;
      },
    };
  }

  blocks(name: string): PrefixChoice<Block> {
    const choice = this.choose(name);
    const blocks = Array.from(choice.blocks, ([prefix, patterns]) => {
      const [{ prefixes }] = runsWith(prefix, this.#runs);
      return [prefix, this.block(name, patterns, prefixes.slice(0, prefixes.indexOf(prefix) + 1))] as const;
    });
    return { ...choice, blocks: new Map(blocks) };
  }
}
