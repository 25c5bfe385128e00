// A rule for oxlint: a folder imports only the folders below it, types included.
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

/** The folders within each folder, lowest first. */
const LAYERS = {
  ".": "support passes config runner update-scripts api bin conformance bench",
  support: "regex process",
  passes:
    "llc tablegen target mir generate rules semantics legalizer regbankselect instruction-select instruction-select-testgen load tools",
  runner: "filecheck utilities script config shell report lint execute watch",
  "update-scripts": "checks mir assembly testgen",
  conformance: "fuzz checks",
};

/** What these may not import, though it lies below them. */
const HIDDEN = [
  [/^config\//, /^(?!config\/)/, "Built-in targets are ordinary targets: import from 'mirlit/target'."],
  [/^(runner|update-scripts)\//, /^config\/targets\//, "The runner and the updaters are handed their targets."],
  [/^api\/target\.ts$/, /^(?!passes\/|support\/)/, "The built-in targets import this file, so it lies below them."],
];

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Why the file `from` must not import `to`, if it must not. Both are paths within the project. */
export function objection(from, to) {
  const hidden = HIDDEN.find(([importer, imported]) => importer.test(from) && imported.test(to));
  if (hidden) return hidden[2];
  const [here, there] = [dirname(from).split("/"), dirname(to).split("/")];
  const depth = here[0] === there[0] ? 1 : 0;
  const [own, other] = [here[depth], there[depth]];
  if (own === undefined || other === undefined || own === other) return undefined;
  const order = LAYERS[depth === 0 ? "." : here[0]]?.split(" ") ?? [];
  const unlisted = [own, other].find((folder) => !order.includes(folder));
  if (unlisted) return `Give ${unlisted}/ its place among the layers in scripts/lint-layers.js.`;
  return order.indexOf(other) > order.indexOf(own) ? `${own}/ lies below ${other}/, so cannot import it.` : undefined;
}

function create(context) {
  const from = relative(ROOT, context.filename);
  function check({ source }) {
    if (!source?.value?.startsWith(".")) return;
    const message = objection(from, join(dirname(from), source.value));
    if (message) context.report({ node: source, message });
  }
  const kinds = [
    "ImportDeclaration",
    "ImportExpression",
    "TSImportType",
    "ExportNamedDeclaration",
    "ExportAllDeclaration",
  ];
  return Object.fromEntries(kinds.map((kind) => [kind, check]));
}

export default { meta: { name: "mirlit" }, rules: { layers: { create } } };
