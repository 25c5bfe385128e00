// What the free names of a target's snippets mean.
import { addTo, getOrAdd } from "../../../support/maps.ts";
import type { Feature } from "../../target/data.ts";
import { COMMON_DEFINITIONS, CONTEXT_NAMES } from "./common-definitions.ts";
import type { CxxFunction, TargetConditions } from "./hooks.ts";
import { LIBRARY } from "./library.ts";
import { parseSnippet, type Reference, type Statement } from "./syntax.ts";
import { CannotEvaluate } from "./values.ts";

export type Resolved =
  | { readonly kind: "context" }
  /** `feature(…)`, `attribute(…)` and their like. */
  | { readonly kind: "fact" }
  /** `std::numeric_limits`, `std::min` and `std::max`, which depend on types. */
  | { readonly kind: "generic" }
  | { readonly kind: "definition"; readonly parameters: readonly string[]; readonly code: string }
  | { readonly kind: "native"; readonly function: CxxFunction };

export type CxxFunctions = Readonly<Record<string, CxxFunction>>;

const FACTS = ["feature", "attribute", "triple", "setting", "moduleFlag", "property", "unknown"];
const GENERICS = ["std::numeric_limits::min", "std::numeric_limits::max", "std::min", "std::max"];

export class NameTable {
  readonly #meanings = new Map<string, Resolved>();
  readonly #parsed = new Map<string, Statement | CannotEvaluate>();

  constructor(features: readonly Feature[], { definitions = {}, functions = {}, enumerations = {} }: TargetConditions) {
    const meanings = this.#meanings;
    const define = (key: string, code: string): void => {
      const [name, ...parameters] = key.match(/[\w:]+/g) ?? [""];
      meanings.set(name, { kind: "definition", parameters, code });
    };
    const setters = new Map<string, Feature[]>();
    for (const feature of features) addTo(setters, feature.field, feature);
    for (const [field, setting] of setters) {
      define(field, fieldCode(field, setting, Object.hasOwn(enumerations, field) ? enumerations[field] : undefined));
      // The getter that llvm-tblgen generates.
      if (/^[A-Z]/.test(field)) define(field[0].toLowerCase() + field.slice(1), field);
    }
    for (const order of Object.values(enumerations))
      order.forEach((name, index) => /^\d/.test(name) || define(name, String(index)));
    for (const name of CONTEXT_NAMES) meanings.set(name, { kind: "context" });
    for (const name of FACTS) meanings.set(name, { kind: "fact" });
    for (const name of GENERICS) meanings.set(name, { kind: "generic" });
    // A field of the target's own outranks a common method of the same name.
    for (const [key, code] of Object.entries(COMMON_DEFINITIONS)) if (!meanings.has(key)) define(key, code);
    for (const [name, cxxFunction] of Object.entries({ ...LIBRARY, ...functions }))
      if (cxxFunction) meanings.set(name, { kind: "native", function: cxxFunction });
    // A hooks module may leave an entry undefined, as its stubs do.
    for (const [key, code] of Object.entries(definitions)) if (code !== undefined) define(key, code);
  }

  /** `receiver` is the kind of value that a method is called on. A method of an opaque value is named `.method`. */
  lookUp({ name, isTemplate, types }: Reference, receiver: string, extra: CxxFunctions): Resolved | undefined {
    const key = receiver === "context" ? name : receiver === "opaque" ? `.${name}` : `${receiver}::${name}`;
    const own = [`${key}<${types.join()}>`, key].find((each) => Object.hasOwn(extra, each));
    if (own) return { kind: "native", function: extra[own] };
    return (isTemplate ? this.#meanings.get(`${key}<>`) : undefined) ?? this.#meanings.get(key);
  }

  /** Throws CannotEvaluate. */
  parse(code: string): Statement {
    const parsed = getOrAdd(this.#parsed, code, parseOrError);
    if (parsed instanceof CannotEvaluate) throw parsed;
    return parsed;
  }
}

function parseOrError(code: string): Statement | CannotEvaluate {
  try {
    return parseSnippet(code);
  } catch (error) {
    if (error instanceof CannotEvaluate) return error;
    throw error;
  }
}

export function unknownName({ name, args }: Reference): CannotEvaluate {
  return new CannotEvaluate(`'${name}${args ? "()" : ""}' exists only in C++`);
}

/** A subtarget field as C++. A bool defaults to the opposite of what features set; others take the maximum. */
function fieldCode(field: string, setters: readonly Feature[], order: readonly string[] | undefined): string {
  const isOn = ({ name }: Feature): string => `feature("${name}")`;
  for (const flag of ["true", "false"]) {
    if (setters.every(({ value }) => value === flag))
      return `${flag === "true" ? "" : "!"}(${setters.map(isOn).join(" || ")})`;
  }
  const rank = ({ value }: Feature): number =>
    order?.includes(value) && !/^\d/.test(value) ? order.indexOf(value) : Number(value);
  if (setters.some((feature) => Number.isNaN(rank(feature))))
    return `unknown("the order of the values of ${field} exists only in C++")`;
  const cases = setters
    .toSorted((a, b) => rank(b) - rank(a))
    .map((feature) => `if (${isOn(feature)}) return ${rank(feature)};`);
  return `${cases.join("")} return ${order?.[0] ?? `unknown("the default of ${field} exists only in C++")`};`;
}
