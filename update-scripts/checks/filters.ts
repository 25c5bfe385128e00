// `--filter`, `--filter-out` and `--filter-out-after`, which choose the lines of a body that get a check.
import { pythonRegex } from "../../runner/script/python-regex.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";

export const FILTER_OPTION = /^--?(filter(?:-out(?:-after)?)?)(?:=|$)/;

export interface Filter {
  readonly option: "filter" | "filter-out" | "filter-out-after";
  /** In Python's syntax. */
  readonly pattern: string;
  /** Where a header gives it. */
  readonly range?: SourceRange;
}

/** The first filter that matches decides, so their order on the command line counts. */
export function filtersOn(args: readonly string[], values: Record<Filter["option"], readonly string[]>): Filter[] {
  const options = args.flatMap((arg) => FILTER_OPTION.exec(arg)?.[1] ?? []) as Filter["option"][];
  return options.flatMap((option, index) => {
    const pattern = values[option].at(options.slice(0, index).filter((each) => each === option).length);
    return pattern === undefined ? [] : { option, pattern };
  });
}

function regexOf({ option, pattern, range }: Filter): RegExp {
  try {
    return pythonRegex(pattern);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--${option}: ${error.message}`, range) : error;
  }
}

/** The indexes of the lines that get a check. */
export function keptLines(lines: readonly string[], filters: readonly Filter[]): number[] {
  const tests = filters.map((filter) => ({ option: filter.option, regex: regexOf(filter) }));
  const keepsByDefault = !filters.some(({ option }) => option === "filter");
  const kept: number[] = [];
  for (const [index, line] of lines.entries()) {
    const matching = tests.filter(({ regex }) => regex.test(line)).map(({ option }) => option);
    const verdict = matching.find((option) => option !== "filter-out-after");
    if (verdict ? verdict === "filter" : keepsByDefault) kept.push(index);
    if (matching.includes("filter-out-after")) break;
  }
  return kept;
}
