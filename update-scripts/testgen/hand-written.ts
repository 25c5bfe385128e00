// The lines of a pair that update-testgen did not write. It writes both files whole, and so would lose them.

import { type GeneratedTest, mirOf, testsIn } from "../../passes/llc/generated-tests.ts";
import type { SourceFile } from "../../support/source.ts";
import { checksAmong, isReplaceable } from "../checks/old-checks.ts";
import { asLiteral } from "../checks/patterns.ts";
import { linesOf, type TestLine } from "../checks/sections.ts";
import { handWritten, isBodyLine } from "../mir/hand-written.ts";
import { outline } from "../mir/outline.ts";

const CHECK = new Set(["CHECK"]);
const LEFT_OUT = /^#(?:| Left out, since llc does not select them:| {3}test_\w+: .*)$/;
const DECLARATION = /^# CHECK: (?:define void @(test_\w+)\(\).* \{|attributes #\d+ = \{.*\})$/;

const isBlank = ({ text }: TestLine): boolean => text === "";

interface TestgendFile {
  /** By test, the patterns of its body. */
  readonly bodies: ReadonlyMap<string, readonly string[]>;
  /** All other lines, the header's too. */
  readonly rest: readonly TestLine[];
}

export function readTestgend(file: SourceFile): TestgendFile {
  const bodies = new Map<string, string[]>();
  const rest: TestLine[] = [];
  let body: string[] | undefined;
  for (const line of linesOf(file)) {
    const name = /^# CHECK-LABEL: name: (test_\w+)$/.exec(line.text)?.[1];
    const pattern = /^# CHECK-NEXT: (.*)/.exec(line.text)?.[1];
    if (name !== undefined) bodies.set(name, (body = []));
    else if (body && pattern === "...") body = undefined;
    else if (body && pattern !== undefined && isBodyLine(pattern)) body.push(pattern);
    else if (!(body ? line.text === "# CHECK: body: |" : DECLARATION.test(line.text))) rest.push(line);
  }
  const strays = linesOf(file).filter(({ text }) => {
    const declared = DECLARATION.exec(text)?.[1];
    return declared !== undefined && !bodies.has(declared);
  });
  return { bodies, rest: [...rest, ...strays] };
}

/** `header` has the lines that update-testgen writes at the top. */
function notInHeader(lines: readonly TestLine[], header: ReadonlySet<string>): TestLine[] {
  const excludes = /^# RUN: {3}-testgen-exclude-rules=test_\w+ \\$/;
  return lines.filter(
    (line) => !isBlank(line) && !header.has(line.text) && !LEFT_OUT.test(line.text) && !excludes.test(line.text),
  );
}

export function handWrittenInTestgend(file: SourceFile, header: ReadonlySet<string>): TestLine[] {
  return notInHeader(readTestgend(file).rest, header);
}

/** The functions known to be testgen's: those that it generates now, and those that the testgend file lists. */
export interface KnownTests {
  readonly now: readonly GeneratedTest[];
  readonly listed?: TestgendFile["bodies"];
}

/** The generated tests, each without its hand-written lines. */
function asGenerated(tests: readonly GeneratedTest[], { now, listed }: KnownTests): GeneratedTest[] {
  const current = new Map(now.map((test) => [test.name, test]));
  const sources = new Set(now.flatMap(({ comments }) => comments));
  return tests.flatMap((test) => {
    const [fresh, patterns] = [current.get(test.name), listed?.get(test.name)];
    const isKnown = fresh ?? (listed ? patterns : /^test_(?:rule\d+_id\d+|\w+_[\da-f]{8}(?:_\d+)?)$/.test(test.name));
    if (!isKnown) return [];
    const isOurs = (line: string): boolean =>
      line === "" ||
      patterns === undefined ||
      patterns.includes(asLiteral(line.trim())) ||
      fresh?.body.includes(line) === true;
    const own = test.comments.filter((text) => !text.startsWith("Unconfirmed: "));
    const unextended = own.filter((text) => !fresh?.comments.some((comment) => text.startsWith(`${comment} `)));
    const pattern =
      own.find((text) => sources.has(text)) ?? unextended.find((text) => text.startsWith("(")) ?? unextended.at(0);
    const comments = test.comments.filter((text) => text === pattern || !own.includes(text));
    return { ...test, comments, body: test.body.filter(isOurs) };
  });
}

export function handWrittenInSelected(file: SourceFile, header: ReadonlySet<string>, known: KnownTests): TestLine[] {
  const tests = new Map(asGenerated(testsIn(file.text), known).map((test) => [test.name, test]));
  const textsOf = (some: readonly GeneratedTest[]): Set<string> =>
    new Set(
      mirOf(some)
        .split("\n")
        .map((line) => line.trimEnd()),
    );
  const frame = textsOf([...tests.values()]);
  return outline(file).flatMap((section) => {
    const { lines } = section;
    if (section.kind !== "function") return notInHeader(lines, header).filter(({ text }) => !frame.has(text));
    const test = tests.get(section.name);
    if (!test) return [section.nameLine];
    const checks = checksAmong(lines, CHECK);
    const odd = new Set(handWritten(lines, checks, { printFixedStack: false }));
    const generated = new Set(
      checks.filter((check) => isReplaceable(check) && !odd.has(check)).map(({ line }) => line),
    );
    const own = textsOf([test]);
    return lines.filter((line) => !generated.has(line) && !own.has(line.text));
  });
}
