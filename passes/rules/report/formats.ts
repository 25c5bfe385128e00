// Each format yields its output in pieces, since a large target's would not fit in one string comfortably.
import { relative, sep } from "node:path";
import type { PatternOrigin, Rule } from "../rule.ts";
import { emittedOpcodes, type Listing } from "./listing.ts";

/** An intrinsic's name says more than G_INTRINSIC does. */
function matchedNames({ instructions }: Rule): string {
  return instructions
    .map(({ opcodes, operands }) => operands.flat().find((check) => check.kind === "intrinsic")?.name ?? opcodes[0])
    .join(" ");
}

export function* formatTsv(rules: readonly Rule[]): Generator<string> {
  yield "id\tmatches\temits\n";
  for (const rule of rules) yield `${rule.id}\t${matchedNames(rule)}\t${emittedOpcodes(rule).join(" ")}\n`;
}

/** One object, with a line for each entry of its lists. */
export function* formatJson({ rules, skipped, ...rest }: Listing): Generator<string> {
  yield JSON.stringify(rest).slice(0, -1);
  for (const [name, entries] of Object.entries({ rules, skipped })) {
    yield `,\n"${name}":[`;
    for (const [index, entry] of entries.entries()) yield `${index > 0 ? "," : ""}\n${JSON.stringify(entry)}`;
    yield "\n]";
  }
  yield "}\n";
}

const field = (label: string, text: string): string => `  ${label.padEnd(12)} ${text}\n`;

function describeOrigin(heading: string, origin: Omit<PatternOrigin, "id">, cwd: string): string {
  const shorten = (path: string): string => (path.startsWith(cwd + sep) ? relative(cwd, path) : path);
  const { record, file, line, instantiatedAt, source, result, features } = origin;
  return [
    `${shorten(file)}:${line}: ${heading}${record.startsWith("anonymous_") ? "" : `, from ${record}`}\n`,
    ...instantiatedAt.map((place) => field("through", shorten(place))),
    field("pattern", source),
    field("result", result),
    features.length > 0 ? field("features", features.map(({ name }) => name).join(", ")) : "",
  ].join("");
}

export function* formatText({ target, rules, skipped, summary }: Listing, cwd: string): Generator<string> {
  for (const rule of rules) {
    yield describeOrigin(`rule ${rule.index} (id ${rule.id})`, rule, cwd);
    yield field("selects", `${matchedNames(rule)} => ${emittedOpcodes(rule).join(" ")}`);
    for (const { kind, name, reason } of rule.unavailable) yield field("unavailable", `${kind} ${name}: ${reason}`);
    yield "\n";
  }
  for (const pattern of skipped) {
    yield describeOrigin(pattern.id === undefined ? "skipped" : `skipped (id ${pattern.id})`, pattern, cwd);
    yield `${field("reason", pattern.reason)}\n`;
  }
  const share = summary.rules === 0 ? "" : ` (${Math.floor((1000 * summary.withKnownFeatures) / summary.rules) / 10}%)`;
  yield `${target}\n`;
  yield `  Rules: ${summary.rules}\n`;
  yield `  Rules whose feature conditions can be evaluated: ${summary.withKnownFeatures}${share}\n`;
  yield `  Rules that are unavailable: ${summary.unavailable}\n`;
  yield `  Skipped patterns: ${summary.skipped}\n`;
}
