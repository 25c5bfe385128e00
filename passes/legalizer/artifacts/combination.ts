// One attempt to combine an artifact with what feeds it.
import { isCopyOrHint } from "../../mir/analysis/definitions.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { isVirtual, type Register } from "../../mir/registers.ts";
import { opcodeSet } from "../../target/opcode-names.ts";
import type { Legalization } from "../hooks.ts";
import { MAX_REVISITED_USERS } from "../limits.ts";

const COMBINING_USERS = opcodeSet("G_ANYEXT G_ZEXT G_SEXT G_TRUNC G_UNMERGE_VALUES G_EXTRACT G_BUILD_VECTOR");

export class Combination {
  readonly cx: Legalization;
  readonly #redefined: Register[] = [];

  constructor(cx: Legalization) {
    this.cx = cx;
  }

  /** These have new definitions, which their users may now combine with. */
  redefined(...registers: readonly Register[]): "replaced" {
    for (let index = 0; index < registers.length; index++) this.#redefined.push(registers[index]);
    return "replaced";
  }

  /** Has the users of `result` read `value`, directly if its class and bank allow. Says whether they do. */
  forward(result: Register, value: Register): boolean {
    const { fn, build } = this.cx;
    if (!canStandIn(fn, value, result)) {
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
    // Each leads to every register at most once, unless copies form a ring.
    for (let steps = this.#redefined.length * registers.count; steps > 0 && this.#redefined.length > 0; steps--) {
      for (let site = registers.firstUse(this.#redefined.pop()!); site; site = site.next) {
        if (COMBINING_USERS.has(site.instruction.opcode)) revisit(site.instruction);
        else this.#followCopy(site.instruction);
      }
    }
  }

  #followCopy(user: Instruction): void {
    if (isCopyOrHint(user) && isVirtual(user.register(0))) this.redefined(user.register(0));
  }
}

/** Observers hear of it as of a change. */
export function revisit(instruction: Instruction): void {
  instruction.beginChange("instruction");
  instruction.endChange("instruction");
}

function canStandIn({ registers, description }: MachineFunction, value: Register, result: Register): boolean {
  if (!isVirtual(value) || !isVirtual(result) || registers.typeOf(value) !== registers.typeOf(result)) return false;
  const valueClass = registers.classOf(value);
  const bank = registers.bankOf(result);
  if (bank) return valueClass ? description.covers(bank, valueClass) : bank === registers.bankOf(value);
  return (registers.classOf(result) ?? valueClass) === valueClass;
}
