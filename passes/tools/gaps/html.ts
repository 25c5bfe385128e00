// A grid of operations by types, on one page with no script.
import { addTo } from "../../../support/maps.ts";
import { byCause, countsOf, isGap, type Report } from "./report.ts";
import type { Finding } from "./survey.ts";

const STYLE = `
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; }
table { border-collapse: collapse; margin-bottom: 2rem; }
thead th { position: sticky; top: 0; background: Canvas; writing-mode: vertical-rl; rotate: 180deg; text-align: left; }
tbody th { position: sticky; left: 0; background: Canvas; text-align: left; white-space: nowrap; }
th, pre { font: .8rem ui-monospace, monospace; }
td { border: 1px solid #8883; text-align: center; min-width: 1.3rem; padding: 0; }
td a { display: block; color: white; text-decoration: none; }
.compiles { color: #1a7f37; }
.falls-back { background: #9a6700; }
.crashes, .hangs { background: #cf222e; }
.opened { outline: 3px solid #0969da; }
.closed { background: #1a7f3744; }
.gap { display: none; }
.gap:target { display: block; position: fixed; inset: auto 0 0; z-index: 1; padding: 0 1rem; background: Canvas; border-top: 2px solid; }
pre { white-space: pre-wrap; }
body:has(#only:checked) tbody tr:not(:has(a)) { display: none; }`;

const MARKS = { compiles: "✓", "falls back": "F", crashes: "C", hangs: "H" } as const;

const text = (value: string | number = ""): string =>
  String(value).replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

function* grid(findings: readonly Finding[], changeOf: (finding: Finding) => string): Generator<string> {
  const types = [...new Set(findings.map(({ type }) => type))];
  const rows = new Map<string, Finding[]>();
  for (const finding of findings) addTo(rows, finding.operation, finding);
  function mark(finding: Finding): string {
    const { name, outcome, cause } = finding;
    const attributes = `class="${outcome.replace(" ", "-")} ${changeOf(finding)}" title="${text(cause ?? outcome)}"`;
    return isGap(finding)
      ? `<a href="#${text(name)}" ${attributes}>${MARKS[outcome]}</a>`
      : `<span ${attributes}>${MARKS[outcome]}</span>`;
  }
  yield `<table>\n<thead><tr><td></td>${types.map((type) => `<th scope="col">${text(type)}</th>`).join("")}</tr></thead>\n<tbody>\n`;
  for (const [operation, row] of rows) {
    const cells = types.map(
      (type) =>
        `<td>${row
          .filter((each) => each.type === type)
          .map(mark)
          .join("")}</td>`,
    );
    yield `<tr><th scope="row">${text(operation)}</th>${cells.join("")}</tr>\n`;
  }
  yield "</tbody>\n</table>\n";
}

export function* formatHtml({ triple, args, findings, opened = [], closed = [] }: Report): Generator<string> {
  const changes = new Map([
    ...opened.map(({ name }) => [name, "opened"] as const),
    ...closed.map(({ name }) => [name, "closed"] as const),
  ]);
  const title = text(`GlobalISel's gaps on ${[triple, ...args].join(" ")}`);
  const counts = countsOf(findings).map(
    ([outcome, count]) => `${MARKS[outcome as Finding["outcome"]]} ${outcome}: ${count}`,
  );
  yield `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n`;
  yield `<title>${title}</title>\n<style>${STYLE}</style>\n<h1>${title}</h1>\n`;
  yield `<p role="status">${counts.join(" · ")}. An empty cell was not tried, or SelectionDAG fails too.</p>\n`;
  if (changes.size > 0)
    yield `<p><span class="opened">${opened.length} opened</span>, <span class="closed">${closed.length} closed</span></p>\n`;
  const causes = byCause(findings).map(
    ([cause, gaps]) => `<li><a href="#${text(gaps[0].name)}">${text(cause)}</a>: ${gaps.length}</li>`,
  );
  yield `<details><summary>Causes, the largest first</summary><ol>\n${causes.join("\n")}</ol></details>\n`;
  yield `<p><label><input id="only" type="checkbox"> Only operations with a gap</label></p>\n`;
  // A target's intrinsics have types of their own, which would make one grid mostly empty.
  for (const isOwn of [false, true]) {
    const part = findings.filter(({ operation }) => operation.startsWith("llvm.") === isOwn);
    if (part.length > 0) yield* grid(part, ({ name }) => changes.get(name) ?? "");
  }
  for (const { name, outcome, pass, reason, ir } of findings.filter(isGap)) {
    const heading = `It ${outcome}${pass ? ` in ${pass}` : ""}: ${reason}`;
    yield `<section class="gap" id="${text(name)}"><p>${text(heading)} <a href="#-">Close</a></p><pre>${text(ir)}</pre></section>\n`;
  }
  yield "</html>\n";
}
