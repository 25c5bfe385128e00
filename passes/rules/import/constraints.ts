// The register classes that the operands of a new instruction are held to.
import type { Action } from "../actions.ts";
import type { PatternNode } from "../patterns/tree.ts";
import { type ClassPair, type ClassQueries, classOfResult, leafClass, subRegisterIndexAt } from "./register-classes.ts";
import { skip } from "./skip.ts";

/** Most instructions give their own classes. Those that move sub-registers do not, so the pattern has to. */
export function constraintsOf(classes: ClassQueries, node: PatternNode, built: number, mode: number): Action[] {
  const { head, children } = node;
  const constrain = (operand: number, registerClass: string): Action => ({
    kind: "constrain",
    built,
    operand,
    registerClass,
  });
  const classOf = (value: PatternNode, what: string): string =>
    classOfResult(classes, value, mode) ?? skip(`no register class is known for ${what} of ${head.name}`);
  const split = (whole: string, indexNode: PatternNode): ClassPair => {
    const index = subRegisterIndexAt(indexNode) ?? skip(`${head.name} is not given a plain sub-register index`);
    return classes.split(whole, index) ?? skip(`no register of ${whole} has ${index}`);
  };

  switch (head.name) {
    case "COPY_TO_REGCLASS":
      return [constrain(0, leafClass(children[1]) ?? skip("COPY_TO_REGCLASS is not given a register class"))];
    case "EXTRACT_SUBREG": {
      const { whole, part } = split(classOf(children[0], "the source"), children[1]);
      return [constrain(0, part), constrain(1, whole)];
    }
    case "INSERT_SUBREG": {
      const [part, whole] = [classOf(children[1], "the inserted value"), classOf(node, "the result")];
      return [constrain(0, whole), constrain(1, whole), constrain(2, part)];
    }
    case "SUBREG_TO_REG": {
      const [part, whole] = [classOf(children[1], "the inserted value"), classOf(node, "the result")];
      return [constrain(0, whole), constrain(2, part)];
    }
    case "REG_SEQUENCE": {
      const whole = classOf(node, "the result");
      const actions = [constrain(0, whole)];
      for (let operand = 1; operand < children.length; operand += 2) {
        actions.push(constrain(operand, split(whole, children[operand + 1]).part));
      }
      return actions;
    }
    default:
      return [{ kind: "constrainAll", built }];
  }
}
