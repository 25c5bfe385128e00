// One attempt to combine an artifact with its inputs, and the registers that it has redefined.
import { isCopyOrHint } from "../../mir/analysis/definitions.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { isVirtual, type Register } from "../../mir/registers.ts";
import { opcodeSet } from "../../target/opcode-names.ts";
import type { Legalization } from "../hooks.ts";
import { MAX_REVISITED_USERS } from "../limits.ts";

const COMBINING_USERS = opcodeSet("G_ANYEXT G_ZEXT G_SEXT G_TRUNC G_UNMERGE_VALUES G_EXTRACT G_BUILD_VECTOR");

export class ArtifactCombiner {
  readonly cx: Legalization;
  readonly #redefined: Register[] = [];

  constructor(cx: Legalization) {
    this.cx = cx;
  }

  /** These have new definitions, which their users may now combine with. */
  redefined(...registers: readonly Register[]): "replaced" {
    for (const register of registers) this.#redefined.push(register);
    return "replaced";
  }

  /** Replaces the uses of `result` with `value` and returns true, or builds a copy if their classes or banks differ. */
  replaceOrCopy(result: Register, value: Register): boolean {
    const { fn, build } = this.cx;
    if (!canReplaceRegister(fn, value, result)) {
      this.redefined(build.copy(result, value));
      return false;
    }
    // The value's own users gain nothing by another look, but LLVM's order of visits includes them.
    if (fn.registers.useCount(value) <= MAX_REVISITED_USERS) this.redefined(value);
    else for (const { instruction } of fn.registers.uses(result)) this.#followCopy(instruction);
    fn.registers.replaceUses(result, value);
    return true;
  }

  /** Puts the artifacts that read a redefined register back on their list. */
  revisitUsers(): void {
    const { registers } = this.cx.fn;
    // The bound ends a cycle of copies. Without one, each start reaches a register at most once.
    for (let steps = this.#redefined.length * registers.count; steps > 0 && this.#redefined.length > 0; steps--) {
      for (const { instruction } of registers.usesWithDebug(this.#redefined.pop()!)) {
        if (COMBINING_USERS.has(instruction.opcode)) revisit(instruction);
        else this.#followCopy(instruction);
      }
    }
  }

  #followCopy(user: Instruction): void {
    if (isCopyOrHint(user) && isVirtual(user.register(0))) this.redefined(user.register(0));
  }
}

/** Reports the instruction as changed, which puts it back on its work list. */
export function revisit(instruction: Instruction): void {
  instruction.beginChange("instruction");
  instruction.endChange("instruction");
}

function canReplaceRegister({ registers, description }: MachineFunction, value: Register, result: Register): boolean {
  if (!isVirtual(value) || !isVirtual(result) || registers.typeOf(value) !== registers.typeOf(result)) return false;
  const valueClass = registers.classOf(value);
  const bank = registers.bankOf(result);
  if (bank) return valueClass ? description.covers(bank, valueClass) : bank === registers.bankOf(value);
  return (registers.classOf(result) ?? valueClass) === valueClass;
}
