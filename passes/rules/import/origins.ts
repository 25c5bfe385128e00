// What a rule or a skipped pattern says about where it came from.
import { memoized } from "../../../support/memoized.ts";
import type { SourceRange } from "../../../support/source.ts";
import { compareNames, TdRecord, type Value } from "../../tablegen/index.ts";
import type { Snippet } from "../matchers.ts";
import type { Pattern } from "../patterns/pattern.ts";
import { type PatternNode, printTree } from "../patterns/tree.ts";
import type { PatternOrigin } from "../rule.ts";

const lineOf = ({ file, start }: SourceRange): number => file.lineNumberAt(start);

export function originReader(checksMode: boolean): (pattern: Pattern) => Omit<PatternOrigin, "id"> {
  const feature = memoized((record: TdRecord): Snippet => {
    if (!record.isA("Predicate")) throw record.error(`'${record.name}' is used as a Predicate, but is not one`);
    return { name: record.name, code: record.getString("CondString") };
  });
  const featuresOf = memoized((predicates: readonly Value[]) =>
    [...new Set(predicates)]
      .filter((predicate) => predicate instanceof TdRecord)
      .map(feature)
      .filter(({ code }) => code !== "")
      .sort((a, b) => compareNames(a.name, b.name)),
  );
  const place = memoized((range: SourceRange) => `${range.file.name}:${lineOf(range)}`);

  // Alternatives and variants share their result, and come one after another.
  let last: { readonly result: PatternNode; readonly mode: number; readonly text: string } | undefined;

  return ({ record, source, result, mode, modeCondition }) => {
    const { locations } = record;
    const features = featuresOf(record.getList("Predicates"));
    if (last?.result !== result || last.mode !== mode) last = { result, mode, text: printTree(result, mode) };
    return {
      record: record.name,
      file: locations[0].file.name,
      line: lineOf(locations[0]),
      instantiatedAt: locations.slice(1).map(place),
      source: printTree(source, mode),
      result: last.text,
      features: checksMode && modeCondition?.code ? [...features, modeCondition] : features,
      hardwareMode: modeCondition?.name,
    };
  };
}
