// `--include-generated-funcs`: llc may print functions that the test does not define, so all checks go at the end.
import { diffArrays } from "diff";
import { checksAmong } from "../checks/old-checks.ts";
import { type PrefixChoice, runsWith } from "../checks/prefixes.ts";
import {
  type Block,
  conflictWarning,
  isRemoved,
  lostCheck,
  print,
  type Rewrite,
  rewriteFunction,
} from "../checks/rewrite.ts";
import type { FunctionSection, TestLine } from "../checks/sections.ts";
import { BLOCK_COMMENT } from "./hand-written.ts";
import { definedName, type Section } from "./outline.ts";
import { leavesGaps } from "./patterns.ts";
import { type AssemblyContext, planFor, separatorsOf } from "./plan.ts";

/** A place for a block. It has no patterns if the prefix's RUN lines differ, and then holds only a bare `;`. */
interface Place {
  readonly name: string;
  readonly prefix: string;
  readonly patterns: readonly string[] | undefined;
}

/** LLVM's script goes prefix by prefix. */
function byPrefix({ runs, writer }: AssemblyContext): Place[] {
  const done = new Set<string>();
  return runs.flatMap(({ prefixes }) =>
    prefixes.flatMap((prefix) =>
      [...runsWith(prefix, runs)[0].functions.keys()].flatMap((name) => {
        if (done.has(`${prefix} ${name}`)) return [];
        const patterns = writer.agreedPatterns(name)(prefix);
        if (patterns) done.add(`${prefix} ${name}`);
        return { name, prefix, patterns };
      }),
    ),
  );
}

/** The names of all RUN lines, in an order that keeps that of each. */
function namesInOrder({ runs }: AssemblyContext): string[] {
  return runs.reduce<string[]>((names, { functions }) => {
    const merged = diffArrays(names, [...functions.keys()]).flatMap(({ value }) => value);
    return [...new Set(merged)];
  }, []);
}

function placesOf(cx: AssemblyContext): Place[] {
  const places = byPrefix(cx);
  const filled = new Set(places.flatMap(({ prefix, patterns }) => (patterns ? prefix : [])));
  if (cx.runs.every(({ prefixes }) => prefixes.filter((prefix) => filled.has(prefix)).length < 2)) return places;
  // That order would have a RUN line go through its output once for each of its prefixes.
  return namesInOrder(cx).flatMap((name) =>
    Array.from(cx.writer.choose(name).blocks, ([prefix, patterns]) => ({ name, prefix, patterns })),
  );
}

interface NewBlock {
  readonly name: string;
  readonly prefix: string;
  /** With the bare `;` lines before it. */
  readonly block: Block;
}

function newBlocks(cx: AssemblyContext): { blocks: NewBlock[]; lastSeparators: string[] } {
  const blocks: NewBlock[] = [];
  let separators: string[] = [];
  for (const { name, prefix, patterns } of placesOf(cx)) {
    if (blocks.length > 0) separators.push(cx.writer.commentStart);
    if (!patterns) continue;
    const block = cx.writer.block(name, patterns, [prefix]);
    blocks.push({ name, prefix, block: { ...block, lines: [...separators, ...block.lines] } });
    separators = [];
  }
  return { blocks, lastSeparators: separators };
}

/** For the text outside blocks. In a generated test, its checks are hand-written and stay. */
function withoutChecks(lines: readonly TestLine[], cx: AssemblyContext): Rewrite {
  const drops = !cx.wasGenerated || cx["drop-hand-written"];
  const lost = drops ? checksAmong(lines, cx.prefixes).filter((check) => isRemoved(check, cx)) : [];
  const gone = new Set(lost.map(({ line }) => line));
  for (const line of separatorsOf(lines, gone, cx)) gone.add(line);
  const kept = lines.filter((line) => !gone.has(line));
  return { lines, after: print(kept, cx), warnings: [], lost: lost.map(lostCheck) };
}

export function rewriteAtEnd(sections: readonly Section[], cx: AssemblyContext): Rewrite[] {
  const { blocks, lastSeparators } = newBlocks(cx);
  const defined = new Set(sections.flatMap(({ lines }) => lines.flatMap((line) => definedName(line) ?? [])));
  const prefixOf = ({ nameLine }: FunctionSection): string => checksAmong([nameLine], cx.prefixes)[0].prefix;

  function rewrite(section: FunctionSection, prefix: string, block: Block): Rewrite {
    const { name } = section;
    const { conflicting, printing } = cx.writer.choose(name);
    // A function that llc made up may be gone, but any other block stays until a new one takes its place.
    const wasMadeUp =
      !defined.has(name) && (leavesGaps(cx.header) || section.lines.some(({ text }) => BLOCK_COMMENT.test(text)));
    const isOwed = conflicting.has(prefix) || (printing.size === 0 && !wasMadeUp);
    const stays = block.lines.length === 0 && isOwed;
    const choice: PrefixChoice<Block> = stays
      ? { blocks: new Map(), conflicting, printing }
      : { blocks: new Map([[prefix, block]]), conflicting: new Set(), printing: new Set([prefix]) };
    return rewriteFunction(section, planFor(section, choice, cx), cx);
  }
  function added({ name, prefix, block }: NewBlock): Rewrite {
    return rewrite({ kind: "function", name, nameLine: sections[0].lines[0], checksAt: 0, lines: [] }, prefix, block);
  }
  function removed(section: Section): Rewrite {
    if (section.kind === "function")
      return rewrite(section, prefixOf(section), { lines: [], regression: () => undefined });
    return section.kind === "between"
      ? withoutChecks(section.lines, cx)
      : { lines: section.lines, after: "", warnings: [] };
  }

  // Only the blocks that already end the test can stay where they are.
  const start = sections.findLastIndex(({ kind }) => kind !== "function") + 1;
  const old = sections.slice(start) as FunctionSection[];
  const rewrites = sections.slice(0, start).map(removed);
  const steps = diffArrays(
    old.map((each) => `${prefixOf(each)} ${each.name}`),
    blocks.map(({ prefix, name }) => `${prefix} ${name}`),
  );
  let [oldAt, newAt] = [0, 0];
  for (const step of steps) {
    for (let done = 0; done < step.count; done++) {
      if (step.added) rewrites.push(added(blocks[newAt++]));
      else if (step.removed) rewrites.push(removed(old[oldAt++]));
      else rewrites.push(rewrite(old[oldAt++], blocks[newAt].prefix, blocks[newAt++].block));
    }
  }
  const hadBlock = new Set(sections.flatMap((section) => (section.kind === "function" ? section.name : [])));
  const warnings = namesInOrder(cx).flatMap((name) => {
    const { conflicting } = cx.writer.choose(name);
    return conflicting.size > 0 && !hadBlock.has(name) ? conflictWarning(name, conflicting, sections[0].lines[0]) : [];
  });
  const after = lastSeparators.map((line) => line + cx.lineEnding).join("");
  return [...rewrites, { lines: [], after, warnings, undecided: warnings.length }];
}
