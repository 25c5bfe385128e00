// Tells a reviewer what a large update did to the code, and where to look first.
import type { CodeChange } from "./checks/code-change.ts";

export interface NamedChange extends CodeChange {
  readonly file: string;
  readonly functionName: string;
}

const LABELS: Readonly<Record<CodeChange["kind"], string>> = {
  shorter: "shorter",
  longer: "longer",
  renamed: "only renamed registers",
  other: "changed otherwise",
};
const MOST_LISTED = 10;

const growthOf = ({ before, after }: CodeChange): number => after - before;

/** Whole lines. Empty unless several functions changed. */
export function changeSummary(files: readonly { readonly codeChanges?: readonly NamedChange[] }[]): string {
  const changes = files.flatMap(({ codeChanges = [] }) => codeChanges);
  if (changes.length < 2) return "";
  const counts = Object.entries(LABELS).map(
    ([wanted, label]) => `${changes.filter(({ kind }) => kind === wanted).length} ${label}`,
  );
  const grown = changes
    .filter(({ kind }) => kind === "longer")
    .sort((a, b) => growthOf(b) - growthOf(a))
    .slice(0, MOST_LISTED)
    .map(
      (each) =>
        `  +${growthOf(each)} (${each.before} to ${each.after}) ${each.file}: ${each.functionName}, under ${each.prefix}`,
    );
  const list = grown.length > 0 ? ["Grew the most, in instructions:", ...grown] : [];
  return [`${changes.length} functions changed: ${counts.join(", ")}`, ...list, ""].join("\n");
}
