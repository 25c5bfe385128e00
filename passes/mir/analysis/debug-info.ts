// Keeps debug values correct when the instructions that they refer to are erased.
import type { Instruction } from "../instruction.ts";
import type { Metadata } from "../ir/module.ts";
import { isVirtual } from "../registers.ts";

const MAX_EXPRESSION_LENGTH = 128;

/** Before a COPY or a G_TRUNC is erased, points the DBG_VALUEs of its result at its source. */
export function salvageDebugValues(instruction: Instruction): void {
  if (instruction.opcode !== "COPY" && instruction.opcode !== "G_TRUNC") return;
  const { registers, metadata } = instruction.fn;
  const result = instruction.register(0);
  const source = instruction.operand(1, "register");
  if (!isVirtual(result)) return;
  const types = instruction.opcode === "G_TRUNC" ? [source.register, result].map((each) => registers.typeOf(each)) : [];
  if (types.some((type) => type?.kind !== "scalar")) return;
  const conversion = types.flatMap((type) => ["DW_OP_LLVM_convert", String(type?.bits), "DW_ATE_unsigned"]);

  for (const { instruction: user, index } of Array.from(registers.usesWithDebug(result))) {
    const isDirect = user.opcode === "DBG_VALUE" && user.operands.length === 4 && user.operands[1].kind === "register";
    if (!isDirect) continue;
    const steps = withPrefix(user.operand(3, "metadata").node, conversion);
    if (steps.length > MAX_EXPRESSION_LENGTH) continue;
    user.setOperand(index, {
      ...user.operand(index, "register"),
      register: source.register,
      subRegister: source.subRegister,
    });
    if (conversion.length > 0)
      user.setOperand(3, { kind: "metadata", node: metadata.inline("DIExpression", steps.join(", ")) });
  }
}

/** A computed value is marked as such, ahead of the fragment that must come last. */
function withPrefix(expression: Metadata, prefix: readonly string[]): string[] {
  const steps = [...prefix, ...expression.content.split(/,\s*/).filter(Boolean)];
  if (prefix.length === 0 || steps.includes("DW_OP_stack_value")) return steps;
  const fragment = steps.indexOf("DW_OP_LLVM_fragment");
  return steps.toSpliced(fragment < 0 ? steps.length : fragment, 0, "DW_OP_stack_value");
}
