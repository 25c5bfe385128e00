// Selects a function from its end to its start, so that an instruction can absorb the definitions of its operands.

import { isTriviallyDead } from "../mir/analysis/dead.ts";
import { salvageDebugValues } from "../mir/analysis/debug-info.ts";
import { isHint } from "../mir/analysis/definitions.ts";
import { postOrder } from "../mir/control-flow.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import { subsetNotes } from "../mir/module.ts";
import { type PassContext, PassFailure } from "../mir/pass.ts";
import { showInstruction } from "../mir/print/instruction.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import { closestRules, describeMismatch } from "../rules/matcher/explain.ts";
import { MAX_LOOK_THROUGH } from "../rules/matcher/limits.ts";
import { type CodeChecks, tryRule, type Unknown } from "../rules/matcher/match.ts";
import { ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { applyRule } from "./actions.ts";
import { finishFunction } from "./epilogue.ts";
import type { Hook } from "./hooks.ts";
import { Selection, type SelectionSettings } from "./selection.ts";
import type { Selector } from "./selector.ts";
import { ownSelectorNotes, skippedNotes } from "./why-not.ts";

const CLOSEST_RULES_SHOWN = 3;

export interface SelectorRun extends SelectionSettings, Pick<PassContext, "debug" | "warn"> {
  readonly selector: Selector;
  /** llc's options, for the conditions of rules. */
  readonly settings: EvalContext["settings"];
  readonly warnedOf: Set<Rule>;
  /** Only the rules that match are wanted, so what cannot be selected is left as it is. */
  readonly onlyMatches?: boolean;
}

function isHintOrBarrier(instruction: Instruction | undefined): boolean {
  return instruction !== undefined && (isHint(instruction.opcode) || instruction.opcode === "G_CONSTANT_FOLD_BARRIER");
}

function replaceBySource(hint: Instruction): void {
  hint.erase();
  hint.fn.registers.replace(hint.register(0), hint.register(1));
}

/** The run of new instructions that ends at `last`, with the original if it was selected in place. */
function selectedFor(original: Instruction, last: Instruction | undefined, firstNewId: number): Instruction[] {
  const made = [];
  for (let at = last; at && (at === original || at.id >= firstNewId); at = at.previous) made.push(at);
  return made.reverse();
}

function describeSelector(by: Hook | Rule): string {
  return "select" in by ? `hook '${by.name}'` : `${ruleName(by)} at ${placeOf(by)}: ${by.source}`;
}

function placeOf({ file, line }: Rule): string {
  return `${file}:${line}`;
}

class FunctionSelector {
  readonly #run: SelectorRun;
  readonly #selection: Selection;
  readonly #situation: EvalContext;
  readonly #checks: CodeChecks;
  readonly #applied: Rule[] = [];
  /** The opcodes whose skipped patterns the trace has named. */
  readonly #explained = new Set<Opcode>();
  readonly #postponedHints: Instruction[] = [];

  constructor(fn: MachineFunction, run: SelectorRun) {
    const { subtarget, attributes, properties, module } = fn;
    const { code } = run.selector;
    const settings = attributes.has("optnone") ? { ...run, optLevel: 0 as const } : run;
    this.#run = run;
    this.#selection = new Selection(fn, settings, code.hooks, (instruction) => this.#select(instruction));
    this.#situation = { subtarget, attributes, properties, settings: run.settings, moduleFlags: module.ir.flags };
    this.#checks = code.checksFor(this.#selection, this.#situation);
  }

  selectAll(): Rule[] {
    const selection = this.#selection;
    const { fn } = selection;
    const { hooks } = this.#run.selector.code;
    this.#run.debug?.(`Selecting function: ${fn.name}`);
    hooks.begin?.(selection);
    const blocks = postOrder(fn.blocks[0]);
    for (const block of blocks) {
      for (const instruction of block.instructions().reverse()) if (instruction.block) this.#visit(instruction);
    }
    if (this.#run.onlyMatches) return this.#applied;
    for (const hint of this.#postponedHints.reverse()) replaceBySource(hint);
    finishFunction(fn, new Set(blocks.reverse()));
    hooks.end?.(selection);
    return this.#applied;
  }

  #visit(instruction: Instruction): void {
    const { debug, selector } = this.#run;
    const { opcode } = instruction;
    debug?.(`Select: ${showInstruction(instruction)}`);
    if (isTriviallyDead(instruction) || opcode === "G_INVOKE_REGION_START") {
      debug?.("  erased: nothing needs it");
      salvageDebugValues(instruction);
      instruction.erase();
    } else if (isHintOrBarrier(instruction)) {
      debug?.("  replaced by its source");
      this.#dropHint(instruction);
    } else {
      const refusal = selector.code.hooks.refuses?.(this.#selection);
      if (refusal) throw new PassFailure("cannot select", instruction, [refusal]);
      if (this.#run.onlyMatches) this.#match(instruction);
      else if (!this.#select(instruction))
        throw new PassFailure("cannot select", instruction, this.#explain(instruction));
    }
  }

  #match(instruction: Instruction): void {
    try {
      this.#select(instruction);
    } catch (error) {
      if (!(error instanceof PassFailure)) throw error;
    }
  }

  #dropHint(hint: Instruction): void {
    const { registers } = hint.fn;
    const [result, source] = [hint.register(0), hint.register(1)];
    const registerClass = registers.classOf(result);
    if (registerClass) registers.setClass(source, registerClass);
    // In a chain of hints, replacing each at once would rename the same uses again at every link.
    const isLongChain = isHintOrBarrier(registers.def(source)) && registers.useCount(result) > MAX_LOOK_THROUGH;
    if (isLongChain) this.#postponedHints.push(hint);
    else replaceBySource(hint);
  }

  #select(instruction: Instruction): boolean {
    const { debug, selector } = this.#run;
    const selection = this.#selection;
    const { block, next, opcode } = instruction;
    const firstNew = selection.fn.instructionIdLimit;
    const passedOver = new Map<Rule, Unknown>();
    const selectedBy = selection.before(
      instruction,
      (): Hook | Rule | undefined =>
        selector.before.run(selection, instruction) ??
        this.#runRules(instruction, passedOver) ??
        selector.after.run(selection, instruction),
    );
    if (!selectedBy) return !instruction.isGeneric && this.#hooksFor(instruction).length === 0;
    if (passedOver.size > 0) this.#warnOfUnavailable(opcode, passedOver);
    if (instruction.block && instruction.isGeneric) instruction.erase();
    if (debug) {
      debug(`  ${describeSelector(selectedBy)}`);

      for (const made of selectedFor(instruction, next ? next.previous : block?.last, firstNew))
        debug(`    ${showInstruction(made)}`);
      if (!this.#explained.has(opcode)) for (const note of skippedNotes(selector.rules, opcode)) debug(`  ${note}`);
      this.#explained.add(opcode);
    }
    return true;
  }

  /** Adds to `passedOver` each rule that might have matched. */
  #runRules(instruction: Instruction, passedOver: Map<Rule, Unknown>): Rule | undefined {
    const { selector } = this.#run;
    if (!instruction.isGeneric) return undefined;
    for (const rule of selector.tree.candidates(instruction)) {
      const attempt = tryRule(rule, instruction, this.#checks);
      if (attempt.misses.some((miss) => !miss.unknown)) continue;
      const rendered = attempt.misses.at(0)?.unknown ?? selector.code.render(attempt, this.#selection, this.#situation);
      if ("reason" in rendered) passedOver.set(rule, rendered);
      else {
        this.#applied.push(rule);
        applyRule(attempt, this.#selection, rendered);
        return rule;
      }
    }
    return undefined;
  }

  /** Warns of rules that may have matched but need C++ that mirlit lacks, once for each rule in a file. */
  #warnOfUnavailable(opcode: Opcode, passedOver: ReadonlyMap<Rule, Unknown>): void {
    const { fn } = this.#selection;
    const { warn, warnedOf } = this.#run;
    for (const [rule, { reason }] of passedOver) {
      if (warnedOf.has(rule)) continue;
      warnedOf.add(rule);
      const by = `${ruleName(rule)} at ${placeOf(rule)}`;
      warn(`LLVM may select a ${opcode} of '${fn.name}' by ${by}, which is unavailable: ${reason}`, fn);
    }
  }

  #hooksFor(instruction: Instruction): Hook[] {
    return [...this.#run.selector.before.for(instruction), ...this.#run.selector.after.for(instruction)];
  }

  #explain(instruction: Instruction): string[] {
    const { opcode } = instruction;
    const rules = this.#run.selector.rules.rulesFor(opcode);
    const notes = closestRules(rules, instruction, this.#checks, CLOSEST_RULES_SHOWN).map((attempt) => {
      const { rule } = attempt;
      const miss = attempt.misses.at(0);
      return `${placeOf(rule)}: ${ruleName(rule)} ${rule.source}: ${miss ? describeMismatch(attempt, miss) : "its renderer is unavailable"}`;
    });
    if (rules.length === 0) notes.push(`no rule is for ${opcode}`);
    notes.push(...skippedNotes(this.#run.selector.rules, opcode));
    const hooks = this.#hooksFor(instruction).map(({ name }) => `'${name}'`);
    if (hooks.length > 0) notes.push(`hooks that declined it: ${hooks.join(", ")}`);
    const { module } = instruction.fn;
    return [...notes, ...(hooks.length > 0 ? [] : ownSelectorNotes(module.target, opcode)), ...subsetNotes(module)];
  }
}

/** Returns the rules that it applied. */
export function selectFunction(fn: MachineFunction, run: SelectorRun): Rule[] {
  return new FunctionSelector(fn, run).selectAll();
}
