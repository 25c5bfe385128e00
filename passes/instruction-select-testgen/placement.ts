// The type and the bank of a register: what the rule asks for, or else what suits its instruction.

import { checkOf } from "../rules/queries.ts";
import type { Renderer, Rule } from "../rules/rule.ts";
import type { InstructionInfo } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { hasTrait, seemsToHave } from "../target/opcodes.ts";
import { scalar, type Type, typeNamed } from "../target/types.ts";
import type { Home } from "./registers.ts";
import type { Slot, Slots } from "./slots.ts";
import type { WriterKit } from "./writer.ts";

/** Those of ordinary code. Higher ones serve special purposes, such as mixed pointer sizes on Windows. */
const ADDRESS_SPACES = Array.from({ length: 16 }, (_, space) => space);

function holdsFloat(opcode: Opcode, isResult: boolean): boolean {
  if (hasTrait(opcode, "toFloat")) return isResult;
  return seemsToHave(opcode, "readsFloats", /^G_F/) && !(isResult && hasTrait(opcode, "fromFloat"));
}

export class Placement {
  /** Parallel to the rule's instructions. */
  readonly descriptors: readonly InstructionInfo[];
  readonly #rule: Rule;
  readonly #slots: Slots;
  readonly #kit: WriterKit;

  constructor(rule: Rule, slots: Slots, kit: WriterKit) {
    this.descriptors = rule.instructions.map(({ opcodes }) => kit.description.instruction(opcodes[0])!);
    this.#rule = rule;
    this.#slots = slots;
    this.#kit = kit;
  }

  resultCount(at: number): number {
    const { name, defCount } = this.descriptors[at];
    const { operands } = this.#rule.instructions[at];
    const intrinsicAt = hasTrait(name, "intrinsic") ? operands.findIndex((checks) => checkOf(checks, "intrinsic")) : -1;
    if (intrinsicAt >= 0) return intrinsicAt;
    return name === "G_UNMERGE_VALUES" ? operands.length - 1 : defCount;
  }

  typeOf(slot: Slot): Type {
    const checked =
      this.#checkedType(slot) ??
      this.#siblingsOf(slot)
        .map((sibling) => this.#checkedType(sibling))
        .find(Boolean);
    if (checked) return checked;
    const address = this.#addressOf(slot);
    return this.descriptors[slot.instruction].operands[slot.operand]?.isPointer ? address : scalar(address.bits);
  }

  /** The most fitting first. */
  homesOf(slot: Slot, type: Type): readonly Home[] {
    const checked = this.#checkedHome(slot);
    if (checked) return [checked];
    const definer = checkOf(slot.checks, "definedBy")?.instruction;
    const isFloat =
      holdsFloat(this.descriptors[slot.instruction].name, slot.operand < this.resultCount(slot.instruction)) ||
      (definer !== undefined && holdsFloat(this.descriptors[definer].name, true));
    const homes = this.#kit.files.homesFor(type, isFloat && type.kind !== "pointer");
    const shared = this.#siblingsOf(slot).find((sibling) => checkOf(sibling.checks, "bank"));
    const bank = shared && this.#checkedHome(shared)?.bank;
    return bank ? [{ bank }, ...homes.filter((home) => home.bank !== bank)] : homes;
  }

  /** The class that the rule checks for, or else that an instruction it builds asks of the value. */
  classOf(slot: Slot): string | undefined {
    const checked = checkOf(slot.checks, "bank");
    if (checked) return checked.registerClass;
    for (const action of this.#rule.actions) {
      if (action.kind !== "build") continue;
      // A complex pattern may give any number of operands, so the places after it are unknown.
      const index = action.operands.findIndex((each) => each.kind === "complex" || this.#copies(each, slot));
      if (index >= 0 && action.operands[index].kind === "copy")
        return this.#kit.description.instruction(action.opcode)?.operands[index]?.registerClass;
    }
    return undefined;
  }

  /** Whether the rule hands the value to a COPY or one of its kin, which ask for no class. */
  goesToCopy(slot: Slot): boolean {
    return this.#rule.actions.some(
      (action) =>
        action.kind === "build" &&
        this.#kit.description.instruction(action.opcode)?.namespace === "TargetOpcode" &&
        action.operands.some((each) => this.#copies(each, slot)),
    );
  }

  #copies(renderer: Renderer, slot: Slot): boolean {
    return renderer.kind === "copy" && this.#slots[renderer.from.instruction][renderer.from.operand] === slot;
  }

  /** The operands that the opcode gives the same type. */
  #siblingsOf({ instruction: at, operand }: Slot): Slot[] {
    const declared = this.descriptors[at].operands;
    const typeIndex = declared[operand]?.typeIndex;
    return typeIndex === undefined
      ? []
      : this.#slots[at].filter((_, index) => declared[index]?.typeIndex === typeIndex);
  }

  /** In the first address space that the rule allows and whose pointers have the width that it asks for. */
  #addressOf({ instruction, checks }: Slot): Type {
    const { addressSpace, bits } = checkOf(checks, "pointer") ?? {};
    const accessed = checkOf(this.#rule.instructions[instruction].checks, "addressSpace")?.anyOf;
    const spaces = addressSpace === undefined ? (accessed ?? ADDRESS_SPACES) : [addressSpace];
    const { dataLayout } = this.#kit;
    return dataLayout.pointerType(spaces.find((space) => dataLayout.pointerType(space).bits === bits) ?? spaces[0]);
  }

  #checkedType(slot: Slot): Type | undefined {
    const named = checkOf(slot.checks, "type");
    return named ? typeNamed(named.type) : checkOf(slot.checks, "pointer") && this.#addressOf(slot);
  }

  #checkedHome({ checks }: Slot): Home | undefined {
    const { description } = this.#kit;
    const check = checkOf(checks, "bank");
    return check && { bank: description.bankOfClass(description.registerClass(check.registerClass)!) };
  }
}
