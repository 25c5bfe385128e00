// Global variables, and what they share with functions.
import type { IrGlobal, IrVariable } from "./module.ts";
import { readName } from "./names.ts";
import { after, indexOf, stringOf, type Tokens } from "./tokens.ts";
import type { TypeReader } from "./types.ts";

const LINKAGE = /^(private|internal|available_externally|linkonce(_odr)?|weak(_odr)?|common|appending|extern_weak)$/;

type Linkage = Pick<IrGlobal, "linkage" | "visibility" | "dllStorage" | "isDsoLocal">;

/** From the words before a symbol's type. */
export function readLinkage(prefix: Tokens): Linkage {
  const words = prefix.map((token) => token.text);
  const linkage = words.find((word) => LINKAGE.test(word)) ?? "external";
  const visibility = words.find((word) => word === "hidden" || word === "protected") ?? "default";
  const dllStorage = words.find((word) => word === "dllimport" || word === "dllexport");
  const isDsoLocal = words.includes("dso_local") || impliesDsoLocal({ linkage, visibility });
  return { linkage, visibility, dllStorage, isDsoLocal };
}

export function impliesDsoLocal({ linkage, visibility }: Pick<Linkage, "linkage" | "visibility">): boolean {
  return linkage === "private" || linkage === "internal" || (visibility !== "default" && linkage !== "extern_weak");
}

export function readPlacement(tokens: Tokens): Pick<IrGlobal, "align" | "section"> {
  return { align: Number(after(tokens, "align", 1)) || undefined, section: stringOf(after(tokens, "section", 1)) };
}

/** From `@name = …`. Absent if that is no variable, alias or ifunc. */
export function readVariable(tokens: Tokens, types: TypeReader): IrVariable | undefined {
  const kindIndex = tokens.findIndex((token) => /^(global|constant|alias|ifunc)$/.test(token.text));
  if (kindIndex < 0) return undefined;
  const keyword = tokens[kindIndex].text;
  const prefix = tokens.slice(0, kindIndex);
  const rest = tokens.slice(kindIndex + 1);
  const linkage = readLinkage(prefix);
  const model = after(prefix, "thread_local", 1) === "(" ? after(prefix, "thread_local", 2) : "generaldynamic";
  return {
    kind: keyword === "alias" || keyword === "ifunc" ? keyword : "variable",
    name: readName(tokens[0].text.slice(1)),
    ...linkage,
    ...readPlacement(rest),
    isDeclaration: indexOf(prefix, "external") >= 0 || linkage.linkage === "extern_weak",
    addressSpace: Number(after(prefix, "addrspace", 2)) || 0,
    threadLocal: indexOf(prefix, "thread_local") < 0 ? undefined : (model as IrVariable["threadLocal"]),
    attributes: new Map(),
    valueType: types.typeOf(rest),
    isConstant: keyword === "constant",
    isTagged: indexOf(rest, "sanitize_memtag") >= 0,
    codeModel: stringOf(after(rest, "code_model", 1)),
  };
}
