// The register classes that the operands of a new instruction are held to.
import type { Action } from "../actions.ts";
import type { PatternNode } from "../patterns/tree.ts";
import type { ImportContext } from "./context.ts";
import { type ClassPair, classOfOperand, classOfResult, leafClass, subRegisterIndexAt } from "./register-classes.ts";
import { skip } from "./skip.ts";

/** Most instructions give their own classes. Those that move sub-registers do not, so the pattern has to. */
export function constraintsOf(cx: ImportContext, node: PatternNode, built: number, mode: number): Action[] {
  const stated = statedClasses(cx, node, mode);
  if (!stated) return [{ kind: "constrainAll", built }];
  return Object.keys(stated).map((at) => ({ kind: "constrain", built, operand: +at, registerClass: stated[+at] }));
}

/** By operand. */
function statedClasses(cx: ImportContext, node: PatternNode, mode: number): Record<number, string> | undefined {
  const { head, children } = node;
  const classOf = (value: PatternNode, what: string): string =>
    (value === node ? classOfResult : classOfOperand)(cx, value, mode) ??
    skip(`no register class is known for ${what} of ${head.name}`);
  const split = (whole: string, indexNode: PatternNode): ClassPair => {
    const index = subRegisterIndexAt(indexNode) ?? skip(`${head.name} is not given a plain sub-register index`);
    return cx.classes.split(whole, index) ?? skip(`no register of ${whole} has ${index}`);
  };

  switch (head.name) {
    case "COPY_TO_REGCLASS":
      return { 0: leafClass(children[1]) ?? skip("COPY_TO_REGCLASS is not given a register class") };
    case "EXTRACT_SUBREG": {
      const { whole, part } = split(classOf(children[0], "the source"), children[1]);
      return { 0: part, 1: whole };
    }
    case "INSERT_SUBREG":
    case "SUBREG_TO_REG": {
      // The inserted value is the last operand but one, whether or not SUBREG_TO_REG starts with an immediate.
      const inserted = children.length - 1;
      const [part, whole] = [classOf(children[inserted - 1], "the inserted value"), classOf(node, "the result")];
      return head.name === "INSERT_SUBREG" ? { 0: whole, 1: whole, 2: part } : { 0: whole, [inserted]: part };
    }
    case "REG_SEQUENCE": {
      const stated = [classOf(node, "the result")];
      for (let at = 1; at < children.length; at += 2) stated[at] = split(stated[0], children[at + 1]).part;
      return stated;
    }
    default:
      return undefined;
  }
}
