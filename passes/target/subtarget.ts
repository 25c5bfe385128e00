import type { DescriptionData, Feature, HardwareMode } from "./data.ts";
import type { Triple } from "./triple.ts";

/** What `-mcpu` and `-mattr`, or a function's `target-cpu`, `tune-cpu` and `target-features`, ask for. */
export interface SubtargetRequest {
  readonly cpu?: string;
  readonly tuneCpu?: string;
  /** `+a,-b`. Later ones win. */
  readonly features?: string;
}

/** What a target adds to a request before the features are worked out, and after. */
export interface TargetSubtargets {
  /** Fills in the default processor, and the features that the triple implies. */
  readonly complete?: (triple: Triple, request: Required<SubtargetRequest>) => SubtargetRequest;
  /** More features, as `+a,-b`, that follow from those worked out. */
  readonly adjust?: (subtarget: Subtarget) => string;
}

/** A triple, a processor and a feature string, worked out. */
export interface Subtarget {
  readonly triple: Triple;
  readonly cpu: string;
  /** Names as in `-mattr`, implied ones included. */
  readonly features: ReadonlySet<string>;
  /** Every field that some feature sets, as C++ text; `undefined` for one that is no flag and that nothing has set. */
  readonly fields: ReadonlyMap<string, string | undefined>;
  /** An index into `ByMode` values. */
  readonly hardwareMode: number;
  /** LLVM's messages about unknown processors and features, which it ignores. */
  readonly warnings: readonly string[];
  /** Those that are turned on, but that the description lacks. */
  readonly unknownFeatures: readonly string[];
  /** By its name in `-mattr`, without `+`. */
  readonly has: (feature: string) => boolean;
}

/** Whether a C++ condition holds, or else why that is not known. */
export type ConditionTest = (code: string, subtarget: Pick<Subtarget, "triple" | "has">) => boolean | string;

export function createSubtarget(
  data: DescriptionData,
  triple: Triple,
  request: SubtargetRequest,
  { complete, adjust }: TargetSubtargets = {},
  evaluate?: ConditionTest,
): Subtarget {
  const given = { cpu: request.cpu ?? "", tuneCpu: request.tuneCpu ?? "", features: request.features ?? "" };
  const completed = { ...given, ...complete?.(triple, given) };
  const first = resolve(data, triple, completed, evaluate);
  const more = adjust?.(first);
  return more ? resolve(data, triple, { ...completed, features: `${completed.features},${more}` }, evaluate) : first;
}

function resolve(
  data: DescriptionData,
  triple: Triple,
  request: Required<SubtargetRequest>,
  evaluate?: ConditionTest,
): Subtarget {
  const table = new Map(data.features.map((feature) => [feature.name, feature]));
  const features = new Set<string>();
  const warnings = new Set<string>();
  const unknown = new Set<string>();
  const enable = (names: readonly string[]): void => {
    const reached = new Set(names);
    for (const name of reached) {
      features.add(name);
      for (const implied of table.get(name)?.implies ?? []) reached.add(implied);
    }
  };
  const disable = (name: string): void => {
    const reached = new Set([name]);
    for (const lost of reached) {
      features.delete(lost);
      for (const feature of data.features) if (feature.implies.includes(lost)) reached.add(feature.name);
    }
  };

  const { cpu } = request;
  for (const [name, list] of [
    [cpu, "features"],
    [request.tuneCpu || cpu, "tuneFeatures"],
  ] as const) {
    const processor = data.processors.find((candidate) => candidate.name === name);
    if (processor) enable(processor[list]);
    else if (name) warnings.add(`'${name}' is not a recognized processor for this target (ignoring processor)`);
  }
  for (const { name, enabled } of parseFeatures(request.features)) {
    if (!table.has(name)) {
      warnings.add(`'${enabled ? "+" : "-"}${name}' is not a recognized feature for this target (ignoring feature)`);
      if (enabled) unknown.add(name);
      else unknown.delete(name);
    } else if (enabled) enable([name]);
    else disable(name);
  }

  const has = (feature: string): boolean => features.has(feature);
  const holds = (mode: HardwareMode): boolean => {
    if (mode.features) return parseFeatures(mode.features).every(({ name, enabled }) => has(name) === enabled);
    const answer = evaluate?.(mode.condition || "true", { triple, has }) ?? false;
    if (typeof answer === "string") warnings.add(`warning: hardware mode '${mode.name}' is taken to be off: ${answer}`);
    return answer === true;
  };
  const mode = data.hardwareModes.findIndex((candidate, index) => index > 0 && holds(candidate));
  return {
    triple,
    cpu,
    features,
    fields: fieldsOf(data.features, features),
    hardwareMode: Math.max(mode, 0),
    warnings: [...warnings],
    unknownFeatures: [...unknown],
    has,
  };
}

function parseFeatures(text: string): { name: string; enabled: boolean }[] {
  return text
    .split(",")
    .filter((item) => item !== "")
    .map((item) => ({ name: item.replace(/^[+-]/, "").toLowerCase(), enabled: !item.startsWith("-") }));
}

function fieldsOf(all: readonly Feature[], enabled: ReadonlySet<string>): Map<string, string | undefined> {
  const fields = new Map<string, string | undefined>();
  for (const { field, value } of all) {
    fields.set(field, value === "true" ? "false" : value === "false" ? "true" : undefined);
  }
  for (const { name, field, value } of all) {
    // A number only ever rises. The order of a C++ enumeration is not in the description.
    if (enabled.has(name) && !(Number(fields.get(field)) > Number(value))) fields.set(field, value);
  }
  return fields;
}
