// One page that needs no other file. All that comes from a target reaches it as JSON, and is shown as text.

import { emittedOpcodes, matchedNames } from "../../rules/outline.ts";
import type { Discrepancy, PatternOrigin, SkippedPattern } from "../../rules/rule.ts";
import { SCRIPT, STYLE } from "./html-assets.ts";
import { type ListedRule, type Listing, matchedOpcodes, shortPath, wrongFields } from "./listing.ts";

const BODY = `<header>
<h1></h1>
<div id="bar" aria-hidden="true"></div>
<form id="filters" role="search">
<div id="verdicts" role="group" aria-label="Verdicts"></div>
<input name="search" type="search" placeholder="Search patterns, instructions, features, files" aria-label="Search">
<select name="group" aria-label="Group"><option value="">All groups</option></select>
<select name="opcode" aria-label="Root opcode"><option value="">All opcodes</option></select>
<select name="llc" aria-label="Outcome with llc" hidden><option value="">Any outcome with llc</option></select>
<select name="run" aria-label="Outcome when run" hidden><option value="">Any outcome when run</option></select>
<select name="reached" aria-label="Reached by the suite" hidden><option value="">Reached or not</option></select>
</form>
<p id="count" role="status"></p>
</header>
<main id="rules"></main>
<button id="more" type="button" hidden>Show more</button>
<noscript>This page needs JavaScript. mirlit rules also writes text and JSON.</noscript>`;

/** No `<` is left, so nothing in it can end the script element. */
const embedded = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

function originFields(origin: Omit<PatternOrigin, "id">, cwd: string): object {
  const { source, result, features, file, line, instantiatedAt } = origin;
  const places = [`${file}:${line}`, ...instantiatedAt].map((place) => shortPath(place, cwd)).join("\n");
  return { source, result, features: features.map(({ name }) => name).join(", "), places };
}

function ruleRow(rule: ListedRule, cwd: string): object {
  const {
    index,
    id,
    verdict,
    group,
    reason,
    test,
    testFeatures,
    testBody,
    llc,
    run,
    runReason,
    wrong,
    change,
    reachedBy,
  } = rule;
  const outcome = { verdict, group, reason, hiddenBy: rule.hiddenBy?.map((by) => by.index) };
  const opcodes = { matches: matchedOpcodes(rule), emits: emittedOpcodes(rule), selects: matchedNames(rule) };
  const unavailable = rule.unavailable.map(({ kind, name, reason: why }) => `${kind} ${name}: ${why}`).join("\n");
  return {
    index,
    id,
    ...outcome,
    ...opcodes,
    test,
    testFeatures,
    testBody,
    llc,
    change,
    reachedBy: reachedBy?.join("\n"),
    run,
    runReason,
    wrong: wrong && Object.fromEntries(wrongFields(wrong)),
    unavailable,
    ...originFields(rule, cwd),
  };
}

function skippedRow(pattern: SkippedPattern, cwd: string): object {
  const { id, reason, opcodes: matches } = pattern;
  return { id, verdict: "skipped", group: "not imported", reason, matches, emits: [], ...originFields(pattern, cwd) };
}

function discrepancyRow({ kind, id, pattern, reason, file, line }: Discrepancy, cwd: string): object {
  const [source, result = ""] = pattern.split(" => ");
  const origin = { source, result, features: "", places: file ? [`${shortPath(file, cwd)}:${line}`] : [] };
  return { id, verdict: "skipped", group: `${kind}, says llvm-tblgen`, reason, matches: [], emits: [], ...origin };
}

export function* formatHtml(
  { target, triple, rules, removed = [], skipped, discrepancies = [] }: Listing,
  cwd: string,
): Generator<string> {
  yield `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n`;
  yield `<title>Selection rules</title>\n<style>${STYLE}</style>\n${BODY}\n`;
  yield `<script id="data" type="application/json">{"title":${embedded(`${target} selection rules for ${triple}`)},"rows":[`;
  const rows = [
    ...rules.map((rule) => ruleRow(rule, cwd)),
    ...removed.map((rule) => ({
      ...originFields(rule, cwd),
      verdict: "removed",
      group: "removed",
      matches: [],
      emits: [],
    })),
    ...skipped.map((pattern) => skippedRow(pattern, cwd)),
    ...discrepancies.map((each) => discrepancyRow(each, cwd)),
  ];
  for (const [index, row] of rows.entries()) yield `${index > 0 ? "," : ""}\n${embedded(row)}`;
  yield `\n]}</script>\n<script>${SCRIPT}</script>\n</html>\n`;
}
