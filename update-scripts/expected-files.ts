// `--update-tests` for a test that fails at a `diff`: what it printed becomes what it expects.
import type { Outcome } from "../runner/model.ts";
import { partNameOn } from "../runner/utilities/split-file.ts";
import { InputError } from "../support/diagnostics.ts";
import { StoredFile } from "./stored-file.ts";

/** Where the test has the part that split-file wrote to this file. */
function partOf(test: string, { path, source }: StoredFile): [start: number, end: number] | undefined {
  const separators = Array.from(test.matchAll(/[^\n]*\n?/g)).filter(([line]) => partNameOn(line) !== undefined);
  for (const [index, { 0: line, index: at }] of separators.entries()) {
    const [start, end] = [at + line.length, separators.at(index + 1)?.index ?? test.length];
    if (path.endsWith(`/${partNameOn(line)}`) && test.slice(start, end) === source.text) return [start, end];
  }
  return undefined;
}

function refusal({ path }: StoredFile, reason: string): InputError {
  return new InputError(`${path} is not updated: ${reason}`);
}

/** Gives what it did, or nothing if the test did not fail at a `diff` of two files. */
export function updateExpectedFile({ test, result }: Outcome, cwd: string): string | undefined {
  const files = result.failure?.differingFiles?.map((path) => new StoredFile(path, cwd));
  if (!files) return undefined;
  const own = new StoredFile(test.sourcePath, cwd);
  const isTemporary = ({ path }: StoredFile): boolean => /\/Output\/.*\.tmp/.test(path);
  const signs = [
    (file: StoredFile) => partOf(own.source.text, file) !== undefined,
    (file: StoredFile) => file.path.endsWith(".expected") && !isTemporary(file),
    (file: StoredFile) => !isTemporary(file),
  ];
  const [expected] = signs.map((holds) => files.filter(holds)).find(({ length }) => length === 1) ?? [];
  // A test that compares its output with itself would lose its RUN lines.
  if (!expected || expected.path === own.path)
    throw refusal(own, "neither side of its diff is plainly the expected one");
  const actual = files.find((file) => file !== expected)!;
  const [text, part] = [actual.source.text, partOf(own.source.text, expected)];
  for (const file of [actual, part ? own : expected]) file.requireUtf8();
  if (!part) return (expected.replace(text), `updated: ${expected.path}`);
  const rest = own.source.text.slice(part[1]);
  const wouldMerge = rest !== "" && text !== "" && !text.endsWith("\n");
  if (wouldMerge) throw refusal(own, "the output has no final newline, which only the last part of a test can lack");
  if (text.split(/(?<=\n)/).some((line) => partNameOn(line) !== undefined))
    throw refusal(own, "the output has a line that split-file would take for a separator");
  own.replace(own.source.text.slice(0, part[0]) + text + rest);
  return `updated: ${own.path}`;
}
