// Cuts a test into its functions and the text between them, and finds where each function's checks go.
// The places are those that LLVM's script picks, so that the two never move each other's lines.

import { unquoteName } from "../../passes/llc/printed-functions.ts";
import type { SourceFile } from "../../support/source.ts";
import {
  type FunctionSection,
  findLine,
  IR_DEFINITION,
  linesOf,
  type TestLine,
  type TextBetween,
} from "../checks/sections.ts";

export interface MirFunctionSection extends FunctionSection {
  /** The checks stand inside the only block, and leave its label out. */
  readonly isSingleBlock: boolean;
}

export type Section =
  | MirFunctionSection
  | TextBetween
  /** The embedded IR module. Checks in it are dropped. */
  | { readonly kind: "module"; readonly lines: readonly TestLine[] };

const MIR_NAME = /^ *name: *('(?:[^']|'')*'|"[^"]*"|[^\s#,]+)/;
const FUNCTION_START = new RegExp(`^(?=name:)${MIR_NAME.source}|${IR_DEFINITION.source}`);
const BODY_KEY = /^ *body: *\|/;
const BLOCK_LABEL = /^ *bb\.\d.*:$/;
const BEFORE_INSTRUCTIONS = /^ *(;|bb.\d.*: *$|[a-z]+:( |$)|$)/;
const COMMENT_OR_BLANK = /^ *(;|$)/;

const startsDocument = (text: string): boolean => /^---[| ]*$/.test(text);
const endsDocument = (text: string): boolean => text.trim() === "...";

export function outline(test: SourceFile): Section[] {
  const lines = linesOf(test);
  const sections: Section[] = [];
  let start = 0;

  const find = (from: number, wanted: (text: string) => boolean): number =>
    findLine(lines, from, ({ text }) => wanted(text));
  const takeUntil = (end: number): TestLine[] => lines.slice(start, (start = end));

  const takeFunction = (name: string, checksAt: number, isSingleBlock: boolean, end: number): void => {
    const place = { name: unquoteName(name), nameLine: lines[start], checksAt: checksAt - start, isSingleBlock };
    sections.push({ kind: "function", ...place, lines: takeUntil(end) });
  };

  const takeDocument = (): void => {
    const nameAt = find(start, (text) => MIR_NAME.test(text) || endsDocument(text));
    const name = MIR_NAME.exec(lines.at(nameAt)?.text ?? "")?.[1];
    sections.push({ kind: "module", lines: takeUntil(name === undefined ? nameAt + 1 : nameAt) });
    if (name === undefined) return;

    const bodyAt = find(nameAt, (text) => BODY_KEY.test(text));
    const nextNameAt = find(nameAt + 1, (text) => MIR_NAME.test(text));
    if (bodyAt === lines.length || find(nameAt, (text) => startsDocument(text) || BODY_KEY.test(text)) < bodyAt) {
      sections.push({ kind: "between", lines: takeUntil(find(nameAt, startsDocument)) });
      return;
    }
    const isSingleBlock = lines.slice(nameAt, nextNameAt).filter(({ text }) => BLOCK_LABEL.test(text)).length === 1;
    const checksAt = isSingleBlock ? find(bodyAt + 1, (text) => !BEFORE_INSTRUCTIONS.test(text)) : bodyAt + 1;
    const end = find(isSingleBlock ? checksAt + 1 : checksAt, endsDocument) + 1;
    const nextDocument = find(checksAt, startsDocument);
    takeFunction(name, checksAt, isSingleBlock, Math.min(end, nextDocument));
    if (nextDocument < end) sections.push({ kind: "between", lines: takeUntil(end) });
  };

  while (start < lines.length) {
    sections.push({
      kind: "between",
      lines: takeUntil(find(start, (text) => startsDocument(text) || IR_DEFINITION.test(text))),
    });
    if (start === lines.length) break;
    const name = IR_DEFINITION.exec(lines[start].text)?.[1];
    if (name === undefined) {
      takeDocument();
    } else {
      const checksAt = find(start + 1, (text) => !COMMENT_OR_BLANK.test(text));
      takeFunction(name, checksAt, false, find(checksAt, (text) => text.trim() === "}") + 1);
    }
  }
  return sections;
}

export function functionNameOn(line: TestLine): string | undefined {
  const [, mirName, irName] = FUNCTION_START.exec(line.text) ?? [];
  const name = mirName ?? irName;
  return name && unquoteName(name);
}
