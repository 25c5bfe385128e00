// From an assembly test and what its RUN lines printed to the test's new text.

import { BUILT_IN_RELEASE } from "../../passes/target/releases.ts";
import type { SourceFile } from "../../support/source.ts";
import type { RewriteOptions } from "../checks/format.ts";
import { ASSEMBLY_SCRIPT, headerFor } from "../checks/header.ts";
import type { RunOutput } from "../checks/prefixes.ts";
import { contextFor, type Edit, editsOf, print, type Rewrite, rewriteFunction } from "../checks/rewrite.ts";
import type { MirContext } from "../mir/rewrite.ts";
import { rewriteAtEnd } from "./at-end.ts";
import { BlockWriter } from "./blocks.ts";
import { outline, type Section } from "./outline.ts";
import { type AssemblyContext, planFor } from "./plan.ts";
import { unusedList } from "./unused-prefixes.ts";
import { assemblyRuns, type EitherFunction, mirRuns, withMir } from "./with-mir.ts";

function rewriteInPlace(section: Section, cx: AssemblyContext, mir: MirContext): Rewrite {
  const { kind, lines } = section;
  if (kind !== "function") return { lines, after: kind === "between" ? print(lines, cx) : "", warnings: [] };
  return rewriteFunction(section, withMir(planFor(section, cx.writer.blocks(section.name), cx), section, mir), cx);
}

export function rewriteAssembly(
  test: SourceFile,
  all: readonly RunOutput<EitherFunction>[],
  options: RewriteOptions,
): Edit[] {
  const header = headerFor(test, ASSEMBLY_SCRIPT, options);
  const runs = assemblyRuns(all);
  const cx: AssemblyContext = {
    ...contextFor(test, runs, header, options),
    writer: new BlockWriter(runs, header),
  };
  const { release = BUILT_IN_RELEASE } = options;
  const mir = { ...contextFor(test, mirRuns(all), { ...header, filters: [] }, options), release, pinEnd: false };
  const sections = outline(test, cx.prefixes, header);
  const oldList = sections.find((section) => section.kind === "unused");
  const endsWithList = oldList === sections.at(-1);
  const above = endsWithList ? sections.slice(0, -1) : sections;
  const rewrites = header.has("--include-generated-funcs")
    ? rewriteAtEnd(above, cx)
    : above.map((section) => rewriteInPlace(section, cx, mir));
  const list = unusedList(rewrites, oldList, endsWithList, cx);
  const ignored = {
    severity: "warning",
    message: "--pin-end does nothing to assembly checks",
    range: test.range(0),
  } as const;
  return editsOf([...rewrites, options["pin-end"] ? { ...list, warnings: [...list.warnings, ignored] } : list], cx);
}
