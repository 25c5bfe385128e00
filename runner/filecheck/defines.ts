// `-DNAME=TEXT` and `-D#FORMAT,NAME=EXPRESSION`.
import { LimitError } from "../../support/diagnostics.ts";
import { SourceFile, type SourceRange } from "../../support/source.ts";
import { evaluate, textOf } from "./numeric.ts";
import { parseNumericBlock } from "./numeric-parser.ts";
import { CheckError, type Problem, spacedError } from "./problem.ts";
import { requiredNameEnd, type Variables } from "./variables.ts";

/** Each define holds an equals sign. */
export function applyDefines(defines: readonly string[], variables: Variables): void {
  if (defines.length === 0) return;
  // Messages point into a listing of the defines.
  let listing = "";
  const spans = defines.map((define, index) => {
    const isNumeric = define.startsWith("#");
    listing += `Global define #${index + 1}: ${isNumeric ? `${define} (parsed as: [[` : ""}`;
    const start = listing.length;
    listing += isNumeric ? `${define.replace("=", ":")}]])\n` : `${define}\n`;
    return { isNumeric, start, end: start + define.length };
  });
  const file = new SourceFile("Global defines", listing);

  const problems: Problem[] = [];
  for (const { isNumeric, start, end } of spans) {
    try {
      if (isNumeric) defineNumber(file.range(start + 1, end), variables);
      else defineString(file.range(start, end), variables);
    } catch (error) {
      if (error instanceof LimitError) problems.push({ message: error.message, range: file.range(start, end) });
      else if (error instanceof CheckError) problems.push(...error.problems);
      else throw error;
    }
  }
  if (problems.length > 0) throw new CheckError(problems);
}

function defineNumber(range: SourceRange, variables: Variables): void {
  const { expression, defines } = parseNumericBlock(range, variables, undefined);
  if (!expression || !defines) throw spacedError("missing expression in numeric variable definition", range);
  const problems: Problem[] = [];
  const value = evaluate(expression, problems);
  if (value === undefined) throw new CheckError(problems.map(({ message }) => ({ message })));
  defines.variable.value = value;
  variables.numbers.set(defines.name, defines.variable);
}

function defineString({ file, start, end }: SourceRange, variables: Variables): void {
  const nameRange = file.range(start, file.text.indexOf("=", start));
  const name = textOf(nameRange);
  if (requiredNameEnd(file, start, nameRange.end) < nameRange.end || name.startsWith("@")) {
    throw spacedError(`invalid name in string variable definition '${name}'`, nameRange);
  }
  if (variables.numbers.has(name)) throw spacedError(`numeric variable with name '${name}' already exists`, nameRange);
  if (!variables.strings.has(name)) variables.strings.set(name, file.text.slice(nameRange.end + 1, end));
  variables.stringNames.add(name);
}
