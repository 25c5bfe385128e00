/** YAML that is carried through, or is about to be printed. A string is quoted if it needs to be. */
export type YamlValue = YamlScalar | YamlVerbatim | readonly YamlValue[] | YamlFlowSequence | YamlMapping;

type YamlScalar = string | number | bigint | boolean;

/** A scalar of unknown type, which quotes would turn into a string. */
export interface YamlVerbatim {
  readonly verbatim: string;
}

/** Printed as `[ a, b ]`. An array is printed one item to a line. */
export interface YamlFlowSequence {
  readonly items: readonly YamlValue[];
}

export interface YamlMapping {
  readonly entries: ReadonlyMap<string, YamlValue>;
  /** Printed as `{ a: 1 }`. */
  readonly flow: boolean;
}

export function isList(value: YamlValue): value is readonly YamlValue[] {
  return Array.isArray(value);
}

export function isMapping(value: YamlValue | undefined): value is YamlMapping {
  return typeof value === "object" && "flow" in value;
}
