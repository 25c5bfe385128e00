// A regex as LLVM's tools take it outside FileCheck: case counts, and a line feed is a byte like any other.
import { byteString } from "../bytes.ts";
import { InputError, LimitError } from "../diagnostics.ts";
import type { SourceRange } from "../source.ts";
import { buildAutomaton, type Slots, type Subject } from "./automaton.ts";
import { parseRegex } from "./parse.ts";
import { search, searchWithGroups } from "./search.ts";
import { stepsOf } from "./steps.ts";
import { RegexError } from "./tree.ts";

/** Whether the pattern matches anywhere in a text. A bad or too costly pattern is an `InputError` at `range`. */
export function regexMatcher(pattern: string, range?: SourceRange): (text: string) => boolean {
  const blamingInput = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof RegexError || error instanceof LimitError)) throw error;
      throw new InputError(`invalid regex '${pattern}': ${error.message}`, range);
    }
  };
  const find = blamingInput(() => compile(byteString(pattern)));
  return (text) => {
    const bytes = byteString(text);
    return blamingInput(() => find({ exact: bytes, folded: bytes })) !== undefined;
  };
}

function compile(source: string): (subject: Subject) => Slots | undefined {
  const { branches, hasBackreference } = parseRegex(source, { ignoreCase: false, isMultiline: false });
  if (hasBackreference) {
    const automaton = buildAutomaton(branches);
    return (subject) => searchWithGroups(automaton, subject);
  }
  const steps = stepsOf(branches);
  return (subject) => search(steps, subject);
}
