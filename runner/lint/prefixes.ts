// Check lines whose prefix no RUN line turns on, and prefixes that read as another one's directive.
import { basename } from "node:path";
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Script } from "../script/parse.ts";
import type { Call } from "./calls.ts";

/**
 * `CHECK:`, or any prefix with a suffix, as the first word of a comment. A bare `NOTE:` proves nothing.
 * The lines below that start the same way have nothing to add, and are passed over in the same match.
 */
const DIRECTIVE =
  /^([ \t]*(?:(?:[#;@!*]+|\/\/+)[ \t]*)?(?:(CHECK)|([A-Z][\w-]*)-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+)):)(?:.*\n\1){0,999}/gm;
const SWITCHED_OFF = /FIXME|TODO|DISABLE|^COM\b|^X+-|^XX/i;
/** A script, or a substitution that this config lacks, may run FileCheck with any prefix. */
const OPAQUE = /^%|^(?:python[\d.]*|perl|node|(?:ba|da|z)?sh|xargs|make|lit|llvm-lit|update.*)$|\.(?:py|sh|pl|m?js)$/;
const COMPILER = /^(?:llc|opt|llvm-mc|llvm-as|clang|mlir-opt)$/;

function isDefaultFileCheck(command: string): boolean {
  return /^\S*filecheck/i.test(command) && !/\s--?check-prefix/.test(command);
}

function mayRunFileCheckUnseen(calls: readonly Call[]): boolean {
  const names = calls.map(({ args }) => basename(args[0] ?? ""));
  if (names.some((name) => OPAQUE.test(name))) return true;
  return !names.some((name) => /filecheck/i.test(name)) && !names.every((name) => COMPILER.test(name));
}

/** The words that may be prefixes. A RUN line that is switched off, or a branch of `%if` not taken, counts too. */
function livePrefixes({ file, directives }: Script, calls: readonly Call[]): Set<string> {
  const switchedOff = (file.text.match(/-check-prefix.*|FileCheck +[-%].*/g) ?? []).filter(
    (line) => !directives.some(({ text }) => text.includes(line.replace(/\s*\\?\s*$/, ""))),
  );
  const branches = directives.flatMap(({ text }) => (text.includes("%if ") ? text : []));
  const commands = [...calls.map(({ args }) => args.join(" ")), ...switchedOff];
  const live = new Set([...commands, ...branches].flatMap((text) => text.match(/\w[\w-]*/g) ?? []));
  if (branches.length > 0 || commands.some(isDefaultFileCheck)) {
    live.add("CHECK");
  }
  return live;
}

/** In such a test, a line that looks like a check may only be input. */
function isOwnInput({ directives }: Script): boolean {
  return directives.some(({ text }) => /FileCheck[^|]*(?:-input-file[= ]|< *)%s(?!\S)/.test(text));
}

function unusedLines(script: Script, calls: readonly Call[]): Diagnostic[] {
  const { file } = script;
  const usesDefault = calls.some(({ args }) => isDefaultFileCheck(args.join(" ")));
  let live: Set<string> | undefined;
  const warnings = new Map<string, Diagnostic>();
  DIRECTIVE.lastIndex = 0;
  for (let match; (match = DIRECTIVE.exec(file.text)); ) {
    const prefix = match[2] ?? match[3];
    if (prefix === "CHECK" && usesDefault) continue;
    if (!live && (mayRunFileCheckUnseen(calls) || isOwnInput(script))) return [];
    live ??= livePrefixes(script, calls);
    if (live.has(prefix) || warnings.has(prefix) || SWITCHED_OFF.test(prefix)) continue;
    const { 1: whole, index } = match;
    const start = index + whole.indexOf(prefix);
    const spelling = whole.slice(start - index, -1);
    // XCHECK and CHECKX are switched off on purpose, and CHECK-NOT may be a prefix in its own right.
    if (live.has(spelling) || live.has(prefix.replace(/^X|X$/, "")) || prefix === "XHECK") continue;
    warnings.set(prefix, {
      severity: "warning",
      message: `no RUN line turns on the prefix '${prefix}', so its lines check nothing`,
      range: file.range(start, start + spelling.length),
    });
  }
  return [...warnings.values()];
}

/** The prefixes of a FileCheck command. */
export function prefixesOf(command: string): string[] {
  const given = [...command.matchAll(/ --?check-prefix(?:es)?[= ]["']?([^\s"']+)/g)];
  return given.length > 0 ? given.flatMap(([, list]) => list.split(",")) : ["CHECK"];
}

/** Of the FileCheck commands that read one check file. */
export function prefixClash(
  commands: readonly { readonly prefixes: readonly string[]; readonly range: SourceRange }[],
): Diagnostic | undefined {
  for (const { prefixes, range } of commands) {
    for (const prefix of prefixes) {
      const stem = /^(.+)-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+)$/.exec(prefix)?.[1];
      if (stem === undefined || !commands.some((other) => other.prefixes.includes(stem))) continue;
      const message = `the prefix '${prefix}' is also a directive of the prefix '${stem}', so FileCheck mixes up their lines; rename it`;
      return { severity: "warning", message, range };
    }
  }
  return undefined;
}

export function lintPrefixes(script: Script, calls: readonly Call[]): Diagnostic[] {
  const name = basename(script.file.name);
  const commands = calls
    .filter(({ args }) => basename(args[0] ?? "") === "FileCheck" && args.some((arg) => arg.endsWith(name)))
    .map(({ args, line }) => ({ prefixes: prefixesOf(args.join(" ")), range: line.range }));
  const clash = prefixClash(commands);
  return [...(clash ? [clash] : []), ...unusedLines(script, calls)];
}
