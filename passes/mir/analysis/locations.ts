// The source location of one instruction that stands for two.
import type { MetadataTable } from "../ir/metadata.ts";
import type { Metadata } from "../ir/module.ts";
import { MAX_NESTING } from "../limits.ts";

/** One level of inlining. */
interface Place {
  readonly line: string;
  readonly column: string;
  /** From the innermost block out to the subprogram. */
  readonly scopes: readonly Metadata[];
  readonly inlinedAt: Metadata | undefined;
}

function scopesOf(table: MetadataTable, location: Metadata): Metadata[] {
  const scopes: Metadata[] = [];
  for (let at = table.field(location, "scope"); at && scopes.length < MAX_NESTING; at = table.field(at, "scope")) {
    scopes.push(at);
    if (at.kind === "DISubprogram") break;
  }
  return scopes;
}

/** From the innermost function out. */
function placesOf(table: MetadataTable, location: Metadata): Place[] {
  const places: Place[] = [];
  for (let at: Metadata | undefined = location; at && places.length < MAX_NESTING; at = places.at(-1)?.inlinedAt) {
    const [own, spelled] = at.content.split(/, inlinedAt: !DILocation\((.*)\)/);
    const numberOf = (name: string): string => new RegExp(`\\b${name}: (\\d+)`).exec(own)?.[1] ?? "0";
    const inlinedAt = spelled ? table.inline("DILocation", spelled) : table.field(at, "inlinedAt");
    places.push({ line: numberOf("line"), column: numberOf("column"), scopes: scopesOf(table, at), inlinedAt });
  }
  return places;
}

function locationAt(table: MetadataTable, { line, column, scopes: [scope], inlinedAt }: Place): Metadata | undefined {
  if (!scope) return undefined;
  const fields = [`line: ${line}`, column !== "0" && `column: ${column}`, `scope: ${scope.reference}`];
  return table.inline(
    "DILocation",
    [...fields, inlinedAt && `inlinedAt: ${inlinedAt.reference}`].filter(Boolean).join(", "),
  );
}

const inSameFunction = (a: Place, b: Place): boolean => a.scopes.at(-1) === b.scopes.at(-1);

/** Keeps what the two share: the calls that they were inlined through, the enclosing block, the line and the column. */
export function mergeLocations(
  table: MetadataTable,
  a: Metadata | undefined,
  b: Metadata | undefined,
): Metadata | undefined {
  if (!a || !b) return undefined;
  if (a.reference === b.reference) return a;
  const [left, right] = [placesOf(table, a), placesOf(table, b)];
  const partnerOf = (place: Place): number =>
    left.findIndex((other) => other.inlinedAt === place.inlinedAt && inSameFunction(other, place));
  let j = right.findIndex((place) => partnerOf(place) >= 0);
  if (j < 0) return locationAt(table, { line: "0", column: "0", scopes: left[0].scopes, inlinedAt: undefined });

  let merged = right[j].inlinedAt;
  for (let i = partnerOf(right[j]); i >= 0 && j >= 0 && inSameFunction(left[i], right[j]); i--, j--) {
    const [one, other] = [left[i], right[j]];
    const sharesLine = one.line === other.line;
    merged = locationAt(table, {
      line: sharesLine ? one.line : "0",
      column: sharesLine && one.column === other.column ? one.column : "0",
      scopes: one.scopes.filter((scope) => other.scopes.includes(scope)),
      inlinedAt: merged,
    });
  }
  return merged;
}
