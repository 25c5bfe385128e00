// Reads the unoptimized match table that any release's llvm-tblgen writes, as a list of steps for each rule.

/** What mirlit's selector does without being told. */
const IMPLIED =
  /^(Try|Reject|Done|Erase(Root)?FromParent(_Done)?|CheckIsSafeToFold|SetImplicitDefDead|AddImplicit(Def|Use))$/;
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
  /\/\*.*?\*\/|\/\/.*|GIMT_Encode\d\(|uint8_t\(|\(uint8_t\)|\(int64_t\)|static_cast<\w+>\(|\w+::|GICXXPred_\w+?_Predicate_|GILLT_|GIC[PR]_|[) ]/g;
/** A step, or the comment that has the pattern. Newer releases start a line with its offset. */
const LINE = /^ *(?:\/\* *\d+ \*\/ +)?(?:GI[MR]_(\w+),(.*)|\/\/ (.*  =>  .*))$/gm;

export interface TableRule {
  readonly id: number;
  readonly steps: string[];
  /** As llvm-tblgen prints it. */
  pattern: string;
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

function stepOf(name: string, rest: string, features: ReadonlyMap<string, string[]>): string {
  const args = rest
    .replace(DECORATION, "")
    // Numbers from 128 up take two bytes of LEB128.
    .replace(/0x(\w\w),0x(\w\w)/g, (_, low, high) => String(parseInt(low, 16) - 128 + 128 * parseInt(high, 16)))
    .split(",")
    .filter((arg) => arg !== "" && arg !== "GIU_MergeMemOperands_EndOfList");
  // Some releases write a negative number by its bits.
  if (/^(CheckConstantInt|CheckLiteralInt|AddImm)/.test(name) && /^\d+u?$/.test(args.at(-1) ?? ""))
    args.push(String(BigInt.asIntN(name.endsWith("8") ? 8 : 64, BigInt(args.pop()!.replace("u", "")))));
  if (name === "AddSimpleTempRegister") return `AddTempRegister ${args.join(" ")} 0`;
  // Older releases end the list with a marker, and newer ones start it with its length.
  if (name === "MergeMemOperands" && !rest.includes("EndOfList")) args.splice(1, 1);
  return [LONG_FORMS[name] ?? name, ...(features.get(args[0]) ?? args)].join(" ");
}

/** Undefined if the text holds no match table. */
export function readMatchTable(table: string): TableRule[] | undefined {
  const start = table.indexOf("MatchTable0[] = {");
  if (start < 0) return undefined;
  const features = featureSets(table);
  const rules: TableRule[] = [];
  const body = table.slice(start).replace(/,\s*\n\s*(?:\/\* +\d+ \*\/ +)?(?=\/\*AddrSpace)/g, ", ");
  for (const [, name, rest, pattern] of body.matchAll(LINE)) {
    if (name === "Try") rules.push({ id: Number(/Rule ID (\d+)/.exec(rest)?.[1]), steps: [], pattern: "" });
    const rule = rules.at(-1);
    if (rule && pattern) rule.pattern = pattern.replaceAll(/:\{ \*:\[(.*?)\] \}/g, ":$1").replace("  =>  ", " => ");
    else if (rule && !IMPLIED.test(name)) rule.steps.push(stepOf(name, rest, features));
  }
  return rules.every(({ id }) => Number.isInteger(id)) ? rules : undefined;
}
