// Aims functions at the selection rules that nothing has reached yet, by building them around those rules' tests.
import { addTo, getOrAdd } from "../../../support/maps.ts";
import type { Dice } from "../../generate/dice.ts";
import type { Draft, Value } from "../../generate/draft.ts";
import { hasTest } from "../../instruction-select-testgen/findings.ts";
import type { Generator } from "../../instruction-select-testgen/generator.ts";
import { isIncidental, opcodesIn } from "../../llc/generated-tests.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { printBody } from "../../mir/print/blocks.ts";
import { virtualRegister } from "../../mir/registers.ts";
import { emittedOpcodes } from "../../rules/outline.ts";
import type { Rule } from "../../rules/rule.ts";
import { GENERIC_OPCODES } from "../../target/opcodes.ts";
import type { Type } from "../../target/types.ts";
import { readLine, VALUE } from "./lines.ts";

export interface Aim {
  /** Those of an IR function, written out. */
  readonly attributes: string;
  readonly write: (draft: Draft) => void;
}

/** How many rules are looked at for one function. */
const TRIES = 50;

const isInput = ({ opcode }: Instruction): boolean => opcode === "COPY" || opcode === "IMPLICIT_DEF";
const typeOf = (fn: MachineFunction, name: string): Type | undefined =>
  fn.registers.typeOf(virtualRegister(Number(name.slice(1))));

/** One block of plain generic MIR. The legalizer need not cope with a target's own opcodes, or with scalable vectors. */
function couldBeTranslated(fn: MachineFunction, text: string): boolean {
  const isPlain = (instruction: Instruction): boolean =>
    isInput(instruction) || instruction.opcode === "PATCHABLE_RET" || instruction.opcode in GENERIC_OPCODES;
  const isWhole = fn.blocks.length === 1 && fn.blocks[0].instructions().every(isPlain);
  return (
    isWhole &&
    !/vscale|%(stack|bb)\.|\bp[1-9]|@(?!llvm)/.test(text) &&
    (text.match(VALUE) ?? []).every((name) => typeOf(fn, name))
  );
}

/** The test's instructions, with the draft's values for its inputs. */
function addToDraft(fn: MachineFunction, text: string, draft: Draft): void {
  const values = new Map<string, Value>();
  for (const line of text.split("\n").map((each) => readLine(each.trim()))) {
    const types = line.results.map(({ name }) => typeOf(fn, name)!);
    if (line.opcode === "PATCHABLE_RET") {
      for (const value of line.uses.map((name) => values.get(name)!))
        if (value.type.element.kind === "pointer") draft.store(value);
        else draft.offer(value);
    } else if (line.uses.length === 0 && /^(COPY|IMPLICIT_DEF)$/.test(line.opcode)) {
      const isPointer = types[0].element.kind === "pointer";
      values.set(line.results[0].name, isPointer ? draft.load(types[0]) : draft.operand(types[0]));
    } else if (line.opcode !== "") {
      for (const name of line.uses) draft.unread.delete(values.get(name)!);
      for (const [at, { name }] of line.results.entries()) values.set(name, { name: draft.newName(), type: types[at] });
      const renamed = line.text.replace(VALUE, (name) => values.get(name)!.name);
      draft.lines.push(`  ${renamed.replace(/(?<=%\d+:)\w+(?=\()/g, "_")}`);
    }
  }
}

const madeBy = (rule: Rule): string[] => emittedOpcodes(rule).filter((opcode) => !isIncidental(opcode));

export class Aims {
  readonly #generator: Generator;
  readonly #dice: Dice;
  /** Those that emit more than copies, and so can be seen in llc's output. */
  readonly #rules: readonly Rule[];
  readonly #byLastOpcode = new Map<string, Rule[]>();
  readonly #reached = new Set<Rule>();
  readonly #aims = new Map<Rule, Aim[]>();
  #queue: Rule[] = [];

  constructor(generator: Generator, dice: Dice) {
    this.#generator = generator;
    this.#dice = dice;
    this.#rules = generator.rules.filter((rule) => madeBy(rule).length > 0 && !rule.source.includes("nxv"));
    for (const rule of this.#rules) addTo(this.#byLastOpcode, madeBy(rule).at(-1)!, rule);
  }

  get progress(): { reached: number; rules: number } {
    return { reached: this.#reached.size, rules: this.#rules.length };
  }

  /** llc does not say which rule it took. One counts if the selector had all that it matches, and made all that it emits. */
  record(generic: readonly string[], selected: readonly string[]): void {
    const [had, made] = [new Set(opcodesIn(generic)), new Set(opcodesIn(selected))];
    for (const rule of [...made].flatMap((opcode) => this.#byLastOpcode.get(opcode) ?? [])) {
      const matches = rule.instructions.every(({ opcodes }) => opcodes.some((opcode) => had.has(opcode)));
      if (matches && madeBy(rule).every((opcode) => made.has(opcode))) this.#reached.add(rule);
    }
  }

  #aimsAt(rule: Rule): Aim[] {
    const finding = this.#generator.examine(rule);
    if (!hasTest(finding)) return [];
    return [this.#generator.addTest(finding), ...this.#generator.addVariants(finding)].flatMap((fn) => {
      const text = printBody(fn, { simplify: true });
      const features = fn.attributes.get("target-features");
      const attributes = features ? `"target-features"="${features}"` : "";
      return couldBeTranslated(fn, text) ? { attributes, write: (draft) => addToDraft(fn, text, draft) } : [];
    });
  }

  /** Each rule has its turn, in random order. One that has been reached takes one turn in ten. */
  next(): Aim | undefined {
    const dice = this.#dice;
    for (let left = TRIES; left > 0 && this.#rules.length > 0; left--) {
      if (this.#queue.length === 0) this.#queue = [...this.#rules];
      const [rule] = this.#queue.splice(dice.below(this.#queue.length), 1);
      if (this.#reached.has(rule) && !dice.chance(10)) continue;
      const aims = getOrAdd(this.#aims, rule, () => this.#aimsAt(rule));
      if (aims.length > 0) return dice.pick(aims);
    }
    return undefined;
  }
}
