// Mistakes in a hooks module: warnings for what has no effect, and errors for what cannot work.
import { type Diagnostic, InputError } from "../../../support/diagnostics.ts";
import { readSource } from "../../../support/files.ts";
import type { SourceRange } from "../../../support/source.ts";
import type { TargetDescription } from "../../target/description.ts";
import type { HooksModule } from "../hooks-module.ts";
import type { TargetParts } from "../plugin.ts";
import { PART_SHAPES } from "./part-shapes.ts";
import { CALL, optional, type Step, suggestion } from "./shapes.ts";

export { OPERAND_CHECK } from "./operands.ts";

/** A value has no source position, so this searches the module's text for each key of its path in turn. */
function placeOf(hooks: HooksModule, path: readonly Step[]): SourceRange {
  const file = readSource(hooks.path, ".");
  const words = [...file.text.matchAll(/\/\/.*|\/\*[^]*?\*\/|[\w$]+/g)];
  let found: (typeof words)[number] | undefined;
  for (const step of path) {
    // What a hook returns has no fixed place.
    if (step === CALL) break;
    const named = words.filter(([word]) => word === step);
    found = named.find(({ index }) => index > (found?.index ?? -1)) ?? named[0] ?? found;
  }
  return found ? file.range(found.index, found.index + found[0].length) : file.range(0);
}

/** The export, with its hooks made to check what they return. */
export function checkedExport(hooks: HooksModule, name: keyof TargetParts, builtIn: unknown): unknown {
  const reject = (path: readonly Step[], message: string): never => {
    throw new InputError(message, placeOf(hooks, path));
  };
  return optional(PART_SHAPES[name])(hooks.exports[name], { path: [name], builtIn, reject });
}

export function ignoredNames(hooks: HooksModule, { data }: TargetDescription): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  const ignored = (path: readonly Step[], message: string): void =>
    void warnings.push({ severity: "warning", message, range: placeOf(hooks, path) });

  const exported = hooks.exports;
  const parts = Object.keys(PART_SHAPES);
  const lint = { ignored, opcodes: data.instructions };
  for (const [name, shape] of Object.entries(PART_SHAPES)) {
    optional(shape)(exported[name], { path: [name], reject() {}, lint });
  }
  // A module may export helpers too, so only a name that seems meant for mirlit is reported.
  const hasParts = parts.some((name) => name in exported);
  for (const name of Object.keys(exported).filter((each) => !parts.includes(each))) {
    const hint = suggestion(name, parts);
    if (name === "default") {
      const lost = parts.filter((part) => part in Object(exported.default) && !(part in exported));
      const advice = `export ${lost.length > 0 ? `'${lost.join("' and '")}'` : "each part"} by name`;
      if (lost.length > 0 || !hasParts) ignored([name], `the default export is ignored; ${advice}`);
    } else if (hint || !hasParts) {
      ignored([name], `unknown export '${name}' is ignored${hint || `; mirlit reads ${parts.join(", ")}`}`);
    }
  }
  return warnings;
}
