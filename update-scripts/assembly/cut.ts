// Cuts the assembly that llc printed into functions.
import type { AssemblyCut, AssemblyVariant, TargetAssembly } from "../../passes/target/assembly.ts";
import type { Triple } from "../../passes/target/triple.ts";

export interface CutFunction {
  /** As llc prints it. */
  readonly body: readonly string[];
  /** The line after the body. */
  readonly next: string;
  /** The line that passes for the function's end, if instructions follow it. */
  readonly earlyEnd?: string;
}

const BEGIN = /-- Begin function (.+)/;
const END = /-- End function/;
/** Without its comments, llc tells a function only by this. */
const TYPE = /^\s*\.type\s+([^,]+),[@%]function/;
const END_LABEL = /^\S*func_end\d+:/;

/** Not a comment, a directive or a label. */
export const isInstruction = (line: string): boolean => /^\s*(?!\S+:(?:\s|$))[^\s#/;@!.]/.test(line);

/** A user's regex may have the flag `g`, with which `test` keeps state. */
const matches = (regex: RegExp | undefined, line: string): boolean => regex !== undefined && line.search(regex) >= 0;

export function laidOutFor({ objectFormat, text }: Triple, target: TargetAssembly): TargetAssembly {
  const fits = ({ objectFormats, triples }: AssemblyVariant): boolean =>
    (objectFormats?.includes(objectFormat) ?? true) && (!triples || matches(triples, text));
  return { ...target, ...target.variants?.find(fits) };
}

/** The name to check for, if this line is the function's label. Mach-O puts `_` before a name, and XCOFF a dot. */
function labelledName(line: string, name: string): string | undefined {
  if (["", "_", "."].some((prefix) => line.startsWith(`${prefix}${name}:`))) return name;
  return line.startsWith(`"${name}":`) ? `"${name}"` : undefined;
}

/** `lines` start after the label, and reach to the next function. */
function cutOne(lines: readonly string[], { skip, end = END_LABEL, trailer }: AssemblyCut): CutFunction | undefined {
  const last = lines.findIndex((line) => END.test(line));
  const first = lines.findIndex((line, at) => at === last || !matches(skip, line));
  let stop = lines.findIndex((line, at) => at >= first && (at === last || matches(end, line)));
  if (first < 0 || stop < 0) return undefined;
  const goesOn = lines.slice(stop, Math.max(last, stop)).some((line) => /^\s/.test(line) && isInstruction(line));
  const early = goesOn && { earlyEnd: lines[stop] };
  while (stop > first && (lines[stop - 1].trim() === "" || matches(trailer, lines[stop - 1]))) stop--;
  return { body: lines.slice(first, stop), next: lines[stop], ...early };
}

export function cutFunctions(output: string, cut: AssemblyCut): Map<string, CutFunction> {
  const lines = output.split(/\r?\n/);
  const announcement = BEGIN.test(output) ? BEGIN : TYPE;
  const starts = lines.flatMap((line, at) => {
    const name = announcement.exec(line)?.[1];
    return name === undefined || name.endsWith("$local") ? [] : { name, at };
  });
  const functions = new Map<string, CutFunction>();
  for (const [index, { name, at }] of starts.entries()) {
    const own = lines.slice(at, starts.at(index + 1)?.at);
    const labelAt = own.findIndex((line) => labelledName(line, name) !== undefined);
    if (labelAt < 0 || (cut.names && !matches(cut.names, name))) continue;
    const found = cutOne(own.slice(labelAt + 1), cut);
    if (found) functions.set(labelledName(own[labelAt], name)!, found);
  }
  return functions;
}

const SELECTED_DAG = /^Selected selection DAG: %bb\.0 '(.*?):.*\n([^]*?)\nTotal amount of phi nodes to update/gm;

/** For `-debug-only=isel`: the DAG that was selected for each function's first block. */
export function cutSelectedDags(output: string): Map<string, CutFunction> {
  return new Map(
    Array.from(output.matchAll(SELECTED_DAG), ([, name, dag]) => [
      name,
      { body: dag.replace(/\n$/, "").split("\n"), next: "" },
    ]),
  );
}
