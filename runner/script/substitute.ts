// Turns a script's RUN lines into shell commands.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { LIMITS } from "../limits.ts";
import type { Config, Substitution } from "../model.ts";
import { suiteHas } from "../release.ts";
import { expandConditionals } from "./conditionals.ts";
import { type Directive, definitionOf, placeOf, type Script } from "./parse.ts";
import { expandPaths, isLateSubstitution, isStandardSubstitution, PERCENT, type TestPaths } from "./paths.ts";
import { pythonRegex, pythonReplacement } from "./python-regex.ts";

export interface RunLine {
  /** As the transcript names it: `RUN: at line 3`. */
  readonly label: string;
  readonly line: number;
  readonly range: SourceRange;
  /** After substitution. */
  readonly command: string;
  /** In double quotes, `\$` is a dollar sign alone. */
  readonly escapesDollar: boolean;
}

/** Inserted into the `llc` of `mirlit llc`, so that a config's substitution for `llc` does not match it. */
const GUARD = "\uFDD1";

const compiled = new WeakMap<Substitution, RegExp>();

function tooLong(what: string, limit: number): InputError {
  return new InputError(`substitution makes the ${what} longer than the limit of ${limit} characters`);
}

function apply(text: string, substitution: Substitution): string {
  const { pattern, replacement, captures } = substitution;
  let regex = compiled.get(substitution);
  if (!regex) compiled.set(substitution, (regex = pythonRegex(pattern, "g")));
  const matches = text.match(regex);
  if (!matches) return text;
  if (matches.length * replacement.length + text.length > LIMITS.commandLength)
    throw tooLong("command", LIMITS.commandLength);
  const template = captures ? pythonReplacement(replacement) : replacement.replaceAll("$", "$$$$");
  return text.replace(regex, template).replaceAll("%%", PERCENT);
}

function define(substitutions: Substitution[], directive: Directive): void {
  const { name, value } = definitionOf(directive);
  const definition = { pattern: name, replacement: value };
  const holders = substitutions.filter(({ pattern }) => pattern.includes(name));
  const isStandard = isStandardSubstitution(name) && !(directive.keyword === "DEFINE:" && isLateSubstitution(name));
  const patterns = [...holders.map(({ pattern }) => pattern), ...(isStandard ? [name] : [])];
  const where = `'${directive.keyword}' directive ${placeOf(directive)}`;
  const refusal = (message: string): InputError =>
    new InputError([message, ...patterns.map((pattern) => `Existing pattern: ${pattern}`)].join("\n"));

  if (directive.keyword === "DEFINE:") {
    if (patterns.length > 0) {
      throw refusal(`Substitution whose pattern contains '${name}' is already defined before ${where}`);
    }
    substitutions.unshift(definition);
  } else if (patterns.length === 0) {
    throw refusal(`No substitution for '${name}' is defined before ${where}`);
  } else if (holders.length > 1) {
    throw refusal(`Multiple substitutions whose patterns contain '${name}' are defined before ${where}`);
  } else if (patterns[0] !== name) {
    throw refusal(
      `Existing substitution whose pattern contains '${name}' does not have the pattern specified by ${where}\n` +
        `Expected pattern: ${name}`,
    );
  } else {
    substitutions[holders.length > 0 ? substitutions.indexOf(holders[0]) : substitutions.length] = definition;
  }
}

export function expandScript(script: Script, test: TestPaths, config: Config): RunLine[] {
  const substitutions = [...config.substitutions];
  const escapesDollar = suiteHas(config.release, "escapedDollar");
  let totalLength = 0;

  function expandOnce(text: string): string {
    const chosen = expandConditionals(text.replaceAll("%%", PERCENT), config.features);
    const guarded = chosen.replace(/\bmirlit +(?=llc |FileCheck )./g, `$&${GUARD}`);
    return expandPaths(substitutions.reduce(apply, guarded).replaceAll(GUARD, ""), test, config).trimEnd();
  }

  function expand(original: string): string {
    // lit's patterns see a label and a space before the command, so `^` never matches it and `\s` can.
    let text = expandOnce(` ${original}`);
    const limit = config.recursionLimit;
    for (let last = ` ${original}`, steps = 0; limit !== undefined && text !== last; steps++) {
      if (steps === limit) {
        throw new InputError(
          `Recursive substitution of '${original.trim()}' did not complete in the provided recursion limit (${limit})`,
        );
      }
      [last, text] = [text, expandOnce(text)];
    }
    totalLength += text.length;
    if (totalLength > LIMITS.scriptLength) throw tooLong("script", LIMITS.scriptLength);
    return text.replaceAll(PERCENT, "%").trimStart();
  }

  const lines: RunLine[] = config.preamble.map((text) => ({
    label: "preamble command line",
    line: 1,
    range: script.file.range(0),
    command: expand(text),
    escapesDollar,
  }));
  for (const directive of script.directives) {
    const { keyword, line, range, text } = directive;
    try {
      if (keyword === "RUN:")
        lines.push({ label: `RUN: at line ${line}`, line, range, command: expand(text), escapesDollar });
      else define(substitutions, directive);
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.message, range) : error;
    }
  }
  return lines;
}
