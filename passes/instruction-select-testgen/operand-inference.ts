// The type and the bank of a register: what the rule asks for, or else what suits its instruction.

import { bankForClass } from "../rules/matcher/values.ts";
import { buildsOf, checkOf } from "../rules/queries.ts";
import type { Renderer, Rule } from "../rules/rule.ts";
import type { InstructionInfo } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { hasTrait, seemsToHave } from "../target/opcodes.ts";
import { scalar, type Type } from "../target/types.ts";
import type { Binding, Bindings } from "./bindings.ts";
import { typeIn } from "./bindings.ts";
import type { BankOrClass } from "./registers.ts";
import type { TestContext } from "./writer.ts";

/** The address spaces of ordinary code. Higher ones are special, such as Windows' mixed pointer sizes. */
const ADDRESS_SPACES = Array.from({ length: 16 }, (_, space) => space);

function holdsFloat(opcode: Opcode, isResult: boolean): boolean {
  if (hasTrait(opcode, "toFloat")) return isResult;
  return seemsToHave(opcode, "readsFloats", /^G_F/) && !(isResult && hasTrait(opcode, "fromFloat"));
}

export class OperandInference {
  /** Parallel to the rule's instructions. */
  readonly descriptors: readonly InstructionInfo[];
  readonly #rule: Rule;
  readonly #bindings: Bindings;
  readonly #cx: TestContext;

  constructor(rule: Rule, bindings: Bindings, cx: TestContext) {
    this.descriptors = rule.instructions.map(({ opcodes }) => cx.description.instruction(opcodes[0])!);
    this.#rule = rule;
    this.#bindings = bindings;
    this.#cx = cx;
  }

  resultCount(at: number): number {
    const { name, defCount } = this.descriptors[at];
    const { operands } = this.#rule.instructions[at];
    const intrinsicAt = hasTrait(name, "intrinsic") ? operands.findIndex((checks) => checkOf(checks, "intrinsic")) : -1;
    if (intrinsicAt >= 0) return intrinsicAt;
    return name === "G_UNMERGE_VALUES" ? operands.length - 1 : defCount;
  }

  typeOf(binding: Binding): Type {
    for (const each of [binding, ...this.#siblingsOf(binding)]) {
      const checked = this.#checkedType(each);
      if (checked) return checked;
    }
    const address = this.#addressOf(binding);
    return this.descriptors[binding.instruction].operands[binding.operand]?.isPointer ? address : scalar(address.bits);
  }

  /** The banks that the value may be on, the best first. */
  banksFor(binding: Binding, type: Type): readonly BankOrClass[] {
    const checked = this.#checkedBank(binding, type);
    if (checked) return [checked];
    const definer = checkOf(binding.checks, "definedBy")?.instruction;
    const isFloat =
      holdsFloat(this.descriptors[binding.instruction].name, binding.operand < this.resultCount(binding.instruction)) ||
      (definer !== undefined && holdsFloat(this.descriptors[definer].name, true));
    const locations = this.#cx.files.banksFor(type, isFloat && type.kind !== "pointer");
    const shared = this.#siblingsOf(binding).find((sibling) => checkOf(sibling.checks, "bank"));
    // Where classes overlap several banks, the instruction's own operand says more than the type does.
    const wanted = this.#cx.examples.banks && this.classOf(binding);
    const bank = wanted ? bankForClass(this.#cx.module, wanted, type) : shared && this.#checkedBank(shared, type)?.bank;
    return bank ? [{ bank }, ...locations.filter((location) => location.bank !== bank)] : locations;
  }

  /** The class that the rule checks for, or else that an instruction it builds asks of the value. */
  classOf(binding: Binding): string | undefined {
    const checked = checkOf(binding.checks, "bank");
    if (checked) return checked.registerClass;
    for (const action of buildsOf(this.#rule)) {
      // A complex pattern may give any number of operands, so the places after it are unknown.
      const index = action.operands.findIndex((each) => each.kind === "complex" || this.#copies(each, binding));
      if (index >= 0 && action.operands[index].kind === "copy")
        // A class that depends on the hardware mode has one bank in all of them.
        return this.#cx.description.instruction(action.opcode)?.operands[index]?.registerClass?.find(Boolean);
    }
    return undefined;
  }

  /** Whether the rule passes the value to a target-independent opcode such as COPY, which constrains nothing. */
  goesToCopy(binding: Binding): boolean {
    return buildsOf(this.#rule)
      .filter(({ opcode }) => this.#cx.description.instruction(opcode)?.namespace === "TargetOpcode")
      .some(({ operands }) => operands.some((each) => this.#copies(each, binding)));
  }

  #copies(renderer: Renderer, binding: Binding): boolean {
    return renderer.kind === "copy" && this.#bindings[renderer.from.instruction][renderer.from.operand] === binding;
  }

  /** The operands that the opcode gives the same type. */
  #siblingsOf({ instruction: at, operand }: Binding): Binding[] {
    const declared = this.descriptors[at].operands;
    const typeIndex = declared[operand]?.typeIndex;
    if (typeIndex === undefined) return [];
    return this.#bindings[at].filter((_, index) => declared[index]?.typeIndex === typeIndex);
  }

  /** The pointer type in the first address space that the rule allows and that has the width it asks for. */
  #addressOf({ instruction, checks }: Binding): Type {
    const { addressSpace, bits } = checkOf(checks, "pointer") ?? {};
    const accessed = checkOf(this.#rule.instructions[instruction].checks, "addressSpace")?.anyOf;
    const spaces = addressSpace === undefined ? (accessed ?? ADDRESS_SPACES) : [addressSpace];
    const { dataLayout } = this.#cx;
    return dataLayout.pointerType(spaces.find((space) => dataLayout.pointerType(space).bits === bits) ?? spaces[0]);
  }

  #checkedType(binding: Binding): Type | undefined {
    return typeIn(binding.checks) ?? (checkOf(binding.checks, "pointer") && this.#addressOf(binding));
  }

  #checkedBank({ checks }: Binding, type: Type): BankOrClass | undefined {
    const check = checkOf(checks, "bank");
    return check && { bank: bankForClass(this.#cx.module, check.registerClass, type) };
  }
}
