// Lines that were meant as directives, and that LLVM skips as plain text.
import type { SourceFile } from "../../support/source.ts";
import { editDistance } from "../../support/suggest.ts";
import { lineEnd, type Span } from "./bytes.ts";
import { SUFFIXES } from "./directives.ts";
import type { Options } from "./options.ts";
import type { Problem } from "./problem.ts";

/** A line's first word, or the first word of a comment that follows code. */
const FIRST_WORD = /^([^\w"'`]*|.*?\s(?:;+|\/\/|#)\s?)([A-Za-z][\w-]*)(.*)/s;
const REMARKS = ["NOTE", "TODO", "FIXME"];
const VALID_SUFFIX = new RegExp(`-(?:${SUFFIXES.join("|")}|COUNT-\\d+)$`);
const PROSE =
  /(?:^|\s)(?:an?|the|is|are|was|be|has|have|can(?:not|'t)?|should|must|will|would|do(?:es)?(?:n't)?|that|this|these|which|when|we|it|of|for|with|in|and|or|but|if|here|only|works?|fails?|match(?:es)?|lines?|directives?|checks?|patterns?|prefix(?:es)?|tests?|cases?|above|below)(?=[\s,.:]|$)/i;

interface Candidate {
  readonly word: string;
  /** The line after the word. */
  readonly rest: string;
  /** Whether the line above or below holds a directive. */
  readonly amongDirectives: boolean;
}

/** `plainRanges` are the runs of whole lines that hold no directive and no comment directive. */
export function findNearMisses(file: SourceFile, options: Options, plainRanges: readonly Span[]): Problem[] {
  const { text } = file;
  const { checkPrefixes } = options;
  const problems: Problem[] = [];
  const mayResemble = new RegExp(checkPrefixes.map(resemblanceTo).join("|"), "g");
  // Words that head remarks, and the directives of other runs, which may be most of the file.
  const harmless = new Set<string>();
  let namedElsewhere: ReadonlySet<string> | undefined;

  function isHarmless(word: string): boolean {
    const stem = word.replace(VALID_SUFFIX, "");
    if (REMARKS.includes(word) && !checkPrefixes.includes(word)) return true;
    if (checkPrefixes.includes(stem)) return false;
    namedElsewhere ??= wordsOfCommands(text);
    return namedElsewhere.has(stem) || namedElsewhere.has(word);
  }

  function checkLine(line: string, start: number, amongDirectives: boolean): void {
    const match = FIRST_WORD.exec(line);
    if (!match || harmless.has(match[2]) || /\b(?:COM|RUN|FIXME|TODO):/.test(match[1])) return;
    const [, lead, word, rest] = match;
    if (isHarmless(word)) return void harmless.add(word);
    const meant = checkPrefixes
      .map((prefix) => meantDirective(prefix, { word, rest, amongDirectives }))
      .find((directive) => directive !== undefined);
    if (!meant) return;
    const range = file.range(start + lead.length, start + lead.length + word.length);
    problems.push({ message: `this line is not a directive, so it checks nothing; did you mean '${meant}:'?`, range });
  }

  for (const plain of plainRanges) {
    const lines = text.slice(plain.start, plain.end);
    while (mayResemble.test(lines)) {
      const start = lines.lastIndexOf("\n", mayResemble.lastIndex - 1) + 1;
      const end = (mayResemble.lastIndex = lineEnd(lines, start));
      const amongDirectives = (start === 0 && plain.start > 0) || (end === lines.length && plain.end < text.length);
      checkLine(lines.slice(start, end), plain.start + start, amongDirectives);
    }
  }
  return problems;
}

/** A regex that a word has to match if it starts with the prefix, give or take one typo. */
function resemblanceTo(prefix: string): string {
  // The `i` flag makes a regex slow to compile, and a look behind at its start makes it slow to search for.
  const letters = prefix.split("").map((letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  const atWordStart = (count: number): string => `${letters.slice(0, count).join("")}(?<![\\w-].{${count}})`;
  if (prefix.length < 4) return atWordStart(prefix.length);
  // A typo that changes the first two letters leaves the third nearby, and all the rest as they were.
  return `${atWordStart(2)}|${letters[2]}${letters[1]}?${letters.slice(3).join("")}`;
}

/** Other runs of FileCheck may have prefixes of their own, which the file's commands name. */
function wordsOfCommands(text: string): Set<string> {
  const commands = text.match(/(?:RUN|DEFINE:|-prefix).*/g)?.join("\n");
  return new Set(commands?.match(/\w[\w-]*/g));
}

function meantDirective(prefix: string, candidate: Candidate): string | undefined {
  const { word, rest } = candidate;
  const suffix = VALID_SUFFIX.exec(word)?.[0] ?? "";
  const stem = word.slice(0, word.length - suffix.length);
  if (stem === prefix) return withBadPunctuation(prefix, suffix, candidate);
  const hasColon = /^(?:\{LITERAL\})?:(?!:)/.test(rest);
  if (word.startsWith(prefix)) {
    const meant = meantSuffix(word.slice(prefix.length));
    if (meant && hasColon) return prefix + meant;
  }
  const hasPattern = /:\s*\S/.test(rest) || suffix === "-EMPTY";
  return hasColon && hasPattern && isTypoFor(prefix, stem, suffix, candidate) ? prefix + suffix : undefined;
}

/** The name is spelled right, so what follows it is wrong. */
function withBadPunctuation(prefix: string, suffix: string, { rest, amongDirectives }: Candidate): string | undefined {
  const name = prefix + suffix;
  if (/^\s*\{[^{}]*\}?\s*:/.test(rest)) return `${name}${/lit/i.test(rest.split(":")[0]) ? "{LITERAL}" : ""}`;
  if (/^\s+:/.test(rest)) return name;
  const detached = suffix === "" && /^([\s.]+-?\s?[\w-]+)\s?:/.exec(rest);
  const meant = detached && meantSuffix(detached[1].replace(/[\s.]/g, ""));
  if (meant) return prefix + meant;

  // The colon is missing, unless this is a sentence about the directive.
  if (!/^(?:[\s;]|$)/.test(rest) || PROSE.test(rest)) return undefined;
  if (rest.trim() === "") return suffix === "-EMPTY" && amongDirectives ? name : undefined;
  if (suffix !== "") return name;
  // A bare prefix such as ARM or SSE also heads remarks, and may be a word of the test's own language.
  return amongDirectives && (prefix.includes("CHECK") || /^;|\{\{|\[\[/.test(rest)) ? name : undefined;
}

/** The suffix that the text after a prefix is a typo for. */
function meantSuffix(written: string): string | undefined {
  const letters = written.replace(/^[-_]*|[-_]*$/g, "").toUpperCase();
  if (letters === "") return undefined;
  const counted = /^([A-Z]+)[-_]?(\d*)$/.exec(letters);
  if (counted && editDistance(counted[1], "COUNT") <= 1) return `-COUNT-${counted[2] || "N"}`;
  if (/\d/.test(letters)) return undefined;
  const meant = SUFFIXES.find((suffix) => editDistance(letters, suffix) <= 1);
  return meant && `-${meant}`;
}

function isTypoFor(prefix: string, stem: string, suffix: string, { rest, amongDirectives }: Candidate): boolean {
  if (stem.toUpperCase() === prefix.toUpperCase()) return suffix !== "" || (amongDirectives && !PROSE.test(rest));
  const withSuffix = stem.toUpperCase().replace(VALID_SUFFIX, "");
  if (withSuffix === prefix.toUpperCase()) return true;
  if (prefix.length < 4 || editDistance(stem, prefix) !== 1) return false;
  // An X at the front is how people switch a line off on purpose.
  if (/^x/i.test(stem) && prefix.endsWith(stem.slice(1))) return false;
  // Prefixes come in families that differ in a digit or in the last letter: GFX8 and GFX9, RV32I and RV32IM.
  const digits = (name: string): string => name.replace(/\D/g, "");
  const head = (name: string): string => name.slice(0, Math.max(stem.length, prefix.length) - 1);
  const lastPart = (name: string): string => name.slice(name.search(/[^-_]*$/));
  if (digits(stem) !== digits(prefix)) return false;
  if (lastPart(stem) !== lastPart(prefix) && lastPart(prefix).length < 4) return false;
  return head(stem) !== head(prefix) || (prefix === "CHECK" && (stem.length <= prefix.length || stem === "CHECKK"));
}
