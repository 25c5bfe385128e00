// Lines that were meant as RUN, XFAIL and the like, and that lit skips as plain text.
import type { Diagnostic } from "../../support/diagnostics.ts";
import { editDistance } from "../../support/suggest.ts";
import type { Script } from "../script/parse.ts";

const COMMAND = /%[sStT]\b|\| *FileCheck|\\$/;
const ONLY_FEATURES = /^(?:\*|[!(]*[a-z][-+=.\w{}*]*\)*(?: *(?:,|&&|\|\|) *[!(]*[a-z][-+=.\w{}*]*\)*)*)$/;
const DEFINITION = /^%\{[-:\w]+\} *=/;

/** Each keyword, and what its text looks like. */
const KEYWORDS: Readonly<Record<string, RegExp>> = {
  RUN: COMMAND,
  XFAIL: ONLY_FEATURES,
  REQUIRES: ONLY_FEATURES,
  UNSUPPORTED: ONLY_FEATURES,
  ALLOW_RETRIES: /^\d+$/,
  DEFINE: DEFINITION,
  REDEFINE: DEFINITION,
};

/** A comment's first word, if one typo could have made it from a keyword, and the rest of its line. */
const CANDIDATE =
  /^([ \t]*(?:[#;@!*]+|\/\/+|--)[ \t]*|(?=[A-Z]{3}))((?=\w?[RUXFADEruxfade])(?!CHECK)[A-Za-z][A-Za-z_-]{1,13})(?![\w-])([ \t]*[:;]?)(.*)/gm;
const PROSE = /^(?:lines?|directives?|commands?|the|this|these|is|are|and|or|with|below|above)\b/i;

function resembles(word: string, keyword: string): boolean {
  if (Math.abs(word.length - keyword.length) > 2) return false;
  // XUN:, UN:, RUNX: and FAIL: are how people switch a line off on purpose.
  const hasExtraX = word.split("X").length > keyword.split("X").length;
  if (hasExtraX || keyword.endsWith(word) || (keyword === "RUN" && word.length < 3)) return word === keyword;
  return editDistance(word, keyword) <= (keyword.length < 8 ? 1 : 2);
}

function meantKeyword(word: string, punctuation: string, text: string): string | undefined {
  if (Object.hasOwn(KEYWORDS, word)) {
    if (punctuation === ":" || text === "" || PROSE.test(text)) return undefined;
    return KEYWORDS[word].test(text) || (word === "RUN" && /^[a-z%/.]/.test(text)) ? word : undefined;
  }
  if (!punctuation.endsWith(":")) return undefined;
  const upper = word.toUpperCase();
  const meant = Object.keys(KEYWORDS).find((keyword) => KEYWORDS[keyword].test(text) && resembles(upper, keyword));
  // "Unsupported: vectors" is a remark, where "Requires: asserts" is not.
  const isRemark = meant && word !== upper && KEYWORDS[meant] === ONLY_FEATURES && !/[-=*]|^asserts$/.test(text);
  return isRemark ? undefined : meant;
}

export function misspelledKeywords({ file, directives, end }: Script): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  const read = file.text.slice(0, end);
  CANDIDATE.lastIndex = 0;
  for (let match; (match = CANDIDATE.exec(read)); ) {
    const { 1: lead, 2: word, 3: punctuation, 4: text, index } = match;
    if (lead === "" && word !== word.toUpperCase()) continue;
    const meant = meantKeyword(word, punctuation, text.trim());
    if (!meant) continue;
    const isCheckPrefix = word !== meant && directives.some((each) => each.text.split(/[^-\w]/).includes(word));
    if (isCheckPrefix || file.text.startsWith(`${meant}:`, index + lead.length + word.length - meant.length)) continue;
    warnings.push({
      severity: "warning",
      message: `this line is not a directive, so it has no effect; did you mean '${meant}:'?`,
      range: file.range(index + lead.length, index + lead.length + word.length),
    });
  }
  return warnings;
}
