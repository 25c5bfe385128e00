// Cuts an assembly test into its functions and the text between them, and finds where each function's checks go.
// The places are those that LLVM's script picks, so that the two never move each other's lines.
import type { SourceFile } from "../../support/source.ts";
import type { Header } from "../checks/header.ts";
import { checksAmong, isReplaceable, isSeparator } from "../checks/old-checks.ts";
import { withoutEscapes } from "../checks/patterns.ts";
import {
  type FunctionSection,
  findLine,
  IR_DEFINITION,
  isCode,
  linesOf,
  type TestLine,
  type TextBetween,
} from "../checks/sections.ts";
import { findUnusedList, type UnusedList } from "./unused-prefixes.ts";

export type Section = FunctionSection | TextBetween | UnusedList;

function withDisabled(lines: readonly TestLine[], header: Header): TestLine[] {
  let isDisabled = header.has("--disable");
  return lines.map((line) => {
    if (line.text.includes("UTC_ARGS:") && !header.replaces(line.text)) {
      const last = line.text.match(/(?<=\s|UTC_ARGS:)--(?:en|dis)able(?!\S)/g)?.at(-1);
      if (last) isDisabled = last === "--disable";
    }
    return isDisabled ? { ...line, isDisabled } : line;
  });
}

export function definedName({ text, isDisabled }: TestLine): string | undefined {
  return isDisabled ? undefined : IR_DEFINITION.exec(text)?.[1].replace(/^"(.*)"$/, "$1");
}

/** `only` is the function that the header limits updates to. */
function inFunctions(lines: readonly TestLine[], prefixes: ReadonlySet<string>, only?: string): Section[] {
  const isCheck = (line: TestLine): boolean => checksAmong([line], prefixes).some(isReplaceable);
  const startsFunction = (line: TestLine): boolean => {
    const name = definedName(line);
    return name !== undefined && (only ?? name) === name;
  };
  const sections: Section[] = [];
  for (let end = 0; ; ) {
    const start = findLine(lines, end, startsFunction);
    sections.push({ kind: "between", lines: lines.slice(end, start) });
    if (start === lines.length) return sections;
    const checksAt = findLine(lines, start + 1, (line) => !line.isDisabled && (isCode(line) || isCheck(line)));
    end = findLine(lines, checksAt, ({ text, isDisabled }) => !isDisabled && text.trim() === "}") + 1;
    const nameLine = lines[start];
    const place = { name: definedName(nameLine)!, nameLine, checksAt: checksAt - start };
    sections.push({ kind: "function", ...place, lines: lines.slice(start, end) });
  }
}

/** For `--include-generated-funcs`: each block counts as a function, from the bare `;` before it to the next block or code. */
function inBlocks(lines: readonly TestLine[], prefixes: ReadonlySet<string>): Section[] {
  const labels = lines.flatMap((nameLine, at) => {
    const label = checksAmong([nameLine], prefixes).find(
      (check) => check.directive === "LABEL" && isReplaceable(check),
    );
    if (!label) return [];
    let start = at;
    while (start > 0 && isSeparator(lines[start - 1])) start--;
    return { start, at, name: withoutEscapes(label.pattern).replace(/:$/, ""), nameLine };
  });
  const sections: Section[] = [{ kind: "between", lines: lines.slice(0, labels.at(0)?.start) }];
  for (const [index, { start, at, ...place }] of labels.entries()) {
    const own = lines.slice(start, labels.at(index + 1)?.start);
    const end = findLine(own, at - start + 1, isCode);
    sections.push({ kind: "function", ...place, checksAt: 0, lines: own.slice(0, end) });
    if (end < own.length) sections.push({ kind: "between", lines: own.slice(end) });
  }
  return sections;
}

/** The first section is always text between functions. */
export function outline(test: SourceFile, prefixes: ReadonlySet<string>, header: Header): Section[] {
  const lines = withDisabled(linesOf(test), header);
  const cut = (part: readonly TestLine[]): Section[] =>
    header.has("--include-generated-funcs")
      ? inBlocks(part, prefixes)
      : inFunctions(part, prefixes, header.valueOf("--function"));
  const list = findUnusedList(lines, prefixes);
  if (!list) return cut(lines);
  // LLVM's script deletes whatever was added below the list.
  const start = lines.indexOf(list.lines[0]);
  const below = lines.slice(start + list.lines.length);
  return [...cut(lines.slice(0, start)), list, ...(below.length > 0 ? cut(below) : [])];
}
