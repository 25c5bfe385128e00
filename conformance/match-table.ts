// Reads the unoptimized match table that llvm-tblgen writes, as a list of steps for each rule.

/** What mirlit's selector does without being told. */
const IMPLIED =
  /^(Try|Reject|Done|EraseRootFromParent_Done|CheckIsSafeToFold|SetImplicitDefDead|AddImplicit(Def|Use))$/;
const LONG_FORMS: Readonly<Record<string, string>> = {
  RootCheckType: "CheckType 0",
  RootCheckRegBankForClass: "CheckRegBankForClass 0",
  BuildRootMI: "BuildMI 0",
  RootToRootCopy: "Copy 0 0",
  RootConstrainSelectedInstOperands: "ConstrainSelectedInstOperands 0",
  CheckConstantInt8: "CheckConstantInt",
  AddImm8: "AddImm",
};
const DECORATION =
  /\/\*.*?\*\/|\/\/.*|GIMT_Encode\d\(|uint8_t\(|\(uint8_t\)|\w+::|GICXXPred_\w+?_Predicate_|GILLT_|GIC[PR]_|[) ]/g;

export interface TableRule {
  readonly id: number;
  readonly steps: string[];
}

/** The features in each named set. A hardware mode is given by its condition. */
function featureSets(table: string): Map<string, string[]> {
  const conditions = table.matchAll(/if \((.*)\)\n\s*Features.set\(Feature_(HwMode\d+)Bit/g);
  const modes = new Map(Array.from(conditions, ([, code, mode]) => [mode, code]));
  const sets = Array.from(
    table.matchAll(/\{Feature_[^}]*\}/g),
    ([bits]) => bits.match(/(?<=Feature_)\w+(?=Bit,)/g) ?? [],
  );
  return new Map(sets.map((names) => [`GIFBS_${names.join("_")}`, names.map((name) => modes.get(name) ?? name)]));
}

export function readMatchTable(table: string): TableRule[] {
  const features = featureSets(table);
  const rules: TableRule[] = [];
  const body = table
    .slice(table.indexOf("MatchTable0[] = {"))
    .replace(/,\s*\n\s*\/\* +\d+ \*\/ +(?=\/\*AddrSpace)/g, ", ");
  for (const [, name, rest] of body.matchAll(/^ *\/\* *\d+ \*\/ +GI[MR]_(\w+),(.*)$/gm)) {
    if (name === "Try") rules.push({ id: Number(/Rule ID (\d+)/.exec(rest)?.[1]), steps: [] });
    if (IMPLIED.test(name)) continue;
    const args = rest
      .replace(DECORATION, "")
      // Numbers from 128 up take two bytes of LEB128.
      .replace(/0x(\w\w),0x(\w\w)/g, (_, low, high) => String(parseInt(low, 16) - 128 + 128 * parseInt(high, 16)))
      .split(",")
      .filter(Boolean);
    rules.at(-1)?.steps.push([LONG_FORMS[name] ?? name, ...(features.get(args[0]) ?? args)].join(" "));
  }
  return rules;
}
