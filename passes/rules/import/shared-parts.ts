import { memoized } from "../../../support/memoized.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { Renderer } from "../actions.ts";
import type { InstructionMatcher, OperandCheck, OperandMatcher, OperandPlace } from "../matchers.ts";

/** The parts that nearly every rule has, made once. A large target has tens of thousands of rules. */
export class SharedParts {
  readonly type = memoized((type: string): OperandCheck => ({ kind: "type", type }));
  readonly bank = memoized((registerClass: string): OperandCheck => ({ kind: "bank", registerClass }));
  readonly opcodes = memoized((opcode: Opcode): readonly Opcode[] => [opcode]);
  readonly #copies: Renderer[][] = [];
  readonly #registers = memoized((type: OperandCheck) =>
    memoized((bank: OperandCheck | undefined): OperandMatcher => (bank ? [type, bank] : [type])),
  );

  copy(from: OperandPlace): Renderer {
    return ((this.#copies[from.instruction] ??= [])[from.operand] ??= { kind: "copy", from });
  }

  /** A copy for long-term storage, without the spare capacity of arrays that grew by `push`. */
  compact({ opcodes, variadic, checks, operands }: InstructionMatcher): InstructionMatcher {
    return { opcodes, variadic, checks: checks.slice(), operands: operands.map((operand) => this.#operand(operand)) };
  }

  #operand(checks: OperandMatcher): OperandMatcher {
    const isRegister = checks.length === 1 || (checks.length === 2 && checks[1].kind === "bank");
    return isRegister && checks[0].kind === "type" ? this.#registers(checks[0])(checks.at(1)) : checks.slice();
  }
}
