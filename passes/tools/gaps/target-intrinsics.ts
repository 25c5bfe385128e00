// Calls of a target's own intrinsics: with the types that its patterns give them, or else with those of their declarations.
import type { IrOperation } from "../../generate/ir-operations.ts";
import type { PatternOrigin } from "../../rules/rule.ts";
import type { Intrinsic } from "../../target/data.ts";
import type { TargetDescription } from "../../target/description.ts";

export type Pattern = Pick<PatternOrigin, "source" | "features">;

const FLOATS: Readonly<Record<string, string>> = {
  f16: "half",
  bf16: "bfloat",
  f32: "float",
  f64: "double",
  f128: "fp128",
};

/** The IR for a value type, such as `nxv4f32`. */
function irType(name: string = ""): string | undefined {
  if (name === "iPTR" || name === "pAny" || name === "iPTRAny") return "ptr";
  const [, scalable, count, scalar] = /^(?:(nx)?v(\d+))?(i\d+|b?f\d+)$/.exec(name) ?? [];
  const element = scalar?.startsWith("i") ? scalar : FLOATS[scalar];
  return element && count ? `<${scalable ? "vscale x " : ""}${count} x ${element}>` : element;
}

/** The words of a pattern's root, and of each operand's root. */
function nodesOf(source: string): string[][] {
  const nodes: string[][] = [];
  let [depth, previous] = [0, ""];
  for (const [token] of source.replace(/<<.*?>>/g, "").matchAll(/[()]|[^\s(),]+/g)) {
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    else if (depth === 1 ? !token.startsWith(":") : depth === 2 && previous === "(") nodes.push(token.split(":"));
    previous = token;
  }
  return nodes;
}

/** The words of a pattern's nodes supply the types that the declaration leaves open. */
function callOf(intrinsic: Intrinsic, [root = [], ...operands]: readonly string[][]): IrOperation | undefined {
  const hinted = (words: readonly string[] = []): string[] => words.flatMap((word) => irType(word) ?? []);
  const results = intrinsic.results.map((type, at) => irType(type) ?? hinted(root)[at]);
  const types = intrinsic.parameters.map((type, at) => irType(type) ?? hinted(operands[at])[0]);
  if (![...results, ...types].every(Boolean)) return undefined;
  const args = types.map((type, at) => {
    const [word = ""] = operands[at] ?? [];
    const isImmediate = intrinsic.immediateParameters.includes(at) || /^t?imm$/.test(word);
    const isInteger = /^i\d+$/.test(type);
    if (isInteger && /^-?\d+$/.test(word)) return `${type} ${word}`;
    return isImmediate ? `${type} ${isInteger ? 1 : "zeroinitializer"}` : `${type} %v${at}`;
  });
  const result = results.length > 1 ? `{${results.join(", ")}}` : results.at(0);
  const type = [...results, ...types].find((each) => each !== "ptr") ?? "void";
  return {
    label: intrinsic.name,
    type,
    result,
    text: `call ${result ?? "void"} @${intrinsic.name}(${args.join(", ")})`,
  };
}

/** A pattern that `isEnabled` refuses would only make SelectionDAG fail. */
export function targetIntrinsicCalls(
  description: TargetDescription,
  patterns: readonly Pattern[],
  isEnabled: (pattern: Pattern) => boolean,
): IrOperation[] {
  const { intrinsics } = description.data;
  const [calls, named] = [new Map<string, IrOperation>(), new Set<string>()];
  function add(intrinsic: Intrinsic, hints: readonly string[][]): void {
    const call = callOf(intrinsic, hints);
    // One for each signature, whatever its constants.
    const key = call?.text.replace(/ (%v\d+|-?\d+)(?=[,)])/g, "");
    if (call && !calls.has(key!)) calls.set(key!, call);
  }
  for (const pattern of patterns) {
    const stem = /^\(int_(\w+)/.exec(pattern.source)?.[1];
    const intrinsic = stem === undefined ? undefined : intrinsics.get(`llvm.${stem.replaceAll("_", ".")}`);
    if (!intrinsic?.targetPrefix) continue;
    named.add(intrinsic.name);
    if (isEnabled(pattern)) add(intrinsic, nodesOf(pattern.source));
  }
  const prefixes = new Set([...named].map((name) => intrinsics.get(name)!.targetPrefix));
  for (const name of intrinsics.keys()) {
    const intrinsic = intrinsics.get(name)!;
    if (!named.has(name) && prefixes.has(intrinsic.targetPrefix)) add(intrinsic, []);
  }
  return [...calls.values()];
}
