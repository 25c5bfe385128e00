/** YAML that is carried through, or is about to be printed. A string is quoted if it needs to be. */
export type YamlValue = string | number | bigint | boolean | readonly YamlValue[] | YamlMapping;

export interface YamlMapping {
  readonly entries: ReadonlyMap<string, YamlValue>;
  /** Printed as `{ a: 1 }`. */
  readonly flow: boolean;
}
