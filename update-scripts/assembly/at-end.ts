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
import { handWritten } from "./hand-written.ts";
import { definedName, inFunctions, type Section } from "./outline.ts";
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

/** Takes the old checks out of the test's own text. In a generated test, the hand-written ones stay. */
function withoutChecks(lines: readonly TestLine[], cx: AssemblyContext): Rewrite {
  const generated = inFunctions(lines, cx.prefixes).flatMap((section) => {
    if (section.kind !== "function") return [];
    const checks = checksAmong(section.lines, cx.prefixes);
    const own = new Set(handWritten(section.lines, checks, cx.evidenceOn(section.name)));
    return checks.flatMap((check) => (own.has(check) ? [] : check.line));
  });
  const gone = new Set(cx.wasGenerated ? generated : []);
  const dropsAll = !cx.wasGenerated || cx["drop-hand-written"];
  const lost = dropsAll
    ? checksAmong(lines, cx.prefixes).filter((check) => isRemoved(check, cx) && !gone.has(check.line))
    : [];
  for (const { line } of lost) gone.add(line);
  for (const line of separatorsOf(lines, gone, cx)) gone.add(line);
  return {
    lines,
    after: print(
      lines.filter((line) => !gone.has(line)),
      cx,
    ),
    warnings: [],
    lost: lost.map(lostCheck),
  };
}

export function rewriteAtEnd(sections: readonly Section[], cx: AssemblyContext): Rewrite[] {
  const { blocks, lastSeparators } = newBlocks(cx);
  const defined = new Set(sections.flatMap(({ lines }) => lines.flatMap((line) => definedName(line) ?? [])));
  const prefixOf = ({ nameLine }: FunctionSection): string => checksAmong([nameLine], cx.prefixes)[0].prefix;

  function rewrite(section: FunctionSection, prefix: string, block: Block): Rewrite {
    const { name } = section;
    const { conflicting, printing } = cx.writer.choose(name);
    // A function that llc made up may be gone, but the checks of any other stay until new ones take their place.
    const stays = block.lines.length === 0 && (conflicting.has(prefix) || (printing.size === 0 && defined.has(name)));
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
  const hadBlock = new Set(old.map(({ name }) => name));
  const warnings = namesInOrder(cx).flatMap((name) => {
    const { conflicting } = cx.writer.choose(name);
    return conflicting.size > 0 && !hadBlock.has(name) ? conflictWarning(name, conflicting, sections[0].lines[0]) : [];
  });
  const after = lastSeparators.map((line) => line + cx.lineEnding).join("");
  return [...rewrites, { lines: [], after, warnings, undecided: warnings.length }];
}
