// Legalizes a function: instructions and artifacts in turn, until neither list has any left.

import { InputError } from "../../support/diagnostics.ts";
import { memoized } from "../../support/memoized.ts";
import { eraseWithDeadInputs, isTriviallyDead } from "../mir/analysis/dead.ts";
import { salvageDebugValues } from "../mir/analysis/debug-info.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import { isOtherFormat } from "../mir/kinds/roles.ts";
import { showInstruction } from "../mir/print/instruction.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { hasTrait } from "../target/opcodes.ts";
import { handlerOf } from "./actions.ts";
import { combineArtifact } from "./artifacts/combine.ts";
import { History, unableToLegalize } from "./history.ts";
import type { Legalization, LegalizeResult } from "./hooks.ts";
import { decisionFor } from "./legality.ts";
import { MAX_COMBINED_OPERANDS, MAX_GROWTH, MAX_NEW_REGISTERS } from "./limits.ts";
import { NO_TYPE, queryOf } from "./rules/query.ts";
import { type Decision, showDecision } from "./rules/rule-book.ts";
import { WidenedFlags } from "./widened-flags.ts";
import { WorkLists } from "./work-lists.ts";

const RESULTS = new Set<LegalizeResult>(["replaced", "kept", "unable"]);

type Setup = Omit<Legalization, "typeOf" | "lower">;

interface DriverOptions {
  readonly insertsAreArtifacts: boolean;
  readonly debug?: (line: string) => void;
}

/** Throws a `PassFailure` at the first instruction that cannot be made legal. */
export function legalize(setup: Setup, options: DriverOptions): void {
  options.debug?.(`Legalize Machine IR for: ${setup.fn.name}`);
  new Driver(setup, options).run();
}

/** `s0` is the type of a token, which has no bits for an action to work on. */
function hasToken({ fn, operands }: Instruction): boolean {
  return operands.some((operand) => operand.kind === "register" && fn.registers.typeOf(operand.register)?.bits === 0);
}

function allowed(fn: MachineFunction, { fixed, perInstruction }: typeof MAX_GROWTH): number {
  return fixed + perInstruction * fn.instructionIdLimit;
}

class Driver {
  readonly #cx: Legalization;
  readonly #debug: DriverOptions["debug"];
  readonly #lists: WorkLists;
  readonly #history: History;
  readonly #flags = new WidenedFlags();
  #operandsLeft: number;
  /** Built by the current step. */
  #products: Instruction[] = [];

  constructor(setup: Setup, { insertsAreArtifacts, debug }: DriverOptions) {
    const lower = (instruction: Instruction): LegalizeResult => {
      const step = { typeIndex: 0, type: queryOf(instruction).types[0] ?? NO_TYPE };
      return handlerOf("lower", instruction.opcode)?.(this.#cx, instruction, step) ?? "unable";
    };
    const { fn, build, target, machine, rules } = setup;
    this.#cx = { fn, build, target, machine, rules, typeOf: (register) => build.typeOf(register), lower };
    this.#debug = debug;
    const limit = allowed(fn, MAX_GROWTH);
    const registerLimit = fn.registers.count + allowed(fn, MAX_NEW_REGISTERS);
    this.#operandsLeft = allowed(fn, MAX_COMBINED_OPERANDS);
    let built = 0;
    this.#lists = new WorkLists(fn, insertsAreArtifacts, (made) => {
      this.#products.push(made);
      if (++built > limit) throw unableToLegalize(made, [`legalizing builds more than ${limit} instructions`]);
      if (fn.registers.count > registerLimit)
        throw unableToLegalize(made, [`legalizing needs more than ${registerLimit} registers`]);
    });
    this.#history = new History(fn.instructionIdLimit);
  }

  run(): void {
    const { fn, target } = this.#cx;
    fn.observers.add(this.#lists);
    try {
      do {
        this.#legalizeInstructions();
        this.#combineArtifacts();
      } while (!this.#lists.instructions.isEmpty);
    } finally {
      fn.observers.delete(this.#lists);
      this.#flags.dropUnproven({ optLevel: 2, booleans: target.booleans, signBits: target.signBits });
    }
  }

  #legalizeInstructions(): void {
    const lists = this.#lists;
    const waiting: Instruction[] = [];
    for (let instruction = lists.instructions.pop(); instruction; instruction = lists.instructions.pop()) {
      if (this.#eraseIfDead(instruction) || this.#step(instruction)) continue;
      if (!lists.isArtifact(instruction)) throw unableToLegalize(instruction);
      this.#debug?.(".. An artifact, so it waits for its inputs");
      waiting.push(instruction);
    }
    // An artifact that could not be legalized gets another try only if there are new artifacts to combine it with.
    if (waiting.length === 0) return;
    const stuck = waiting.filter((instruction) => instruction.block);
    if (stuck.length > 0 && lists.artifacts.isEmpty) throw unableToLegalize(stuck[0]);
    for (const instruction of stuck.reverse()) lists.artifacts.push(instruction);
  }

  #combineArtifacts(): void {
    const { artifacts } = this.#lists;
    for (let artifact = artifacts.pop(); artifact; artifact = artifacts.pop()) {
      if (this.#eraseIfDead(artifact)) continue;
      if ((this.#operandsLeft -= artifact.operands.length) < 0)
        throw unableToLegalize(artifact, ["combining artifacts this wide would take too long"]);
      this.#debug?.(`Trying to combine: ${showInstruction(artifact)}`);
      this.#products = [];
      const outcome = combineArtifact(this.#cx, artifact);
      if (outcome === "unable") {
        this.#debug?.(".. Not combined, moving to instructions list");
        this.#lists.instructions.push(artifact);
        continue;
      }
      this.#history.record(artifact, this.#products);
      if (outcome === "replaced") eraseWithDeadInputs(artifact);
      this.#showProducts();
    }
  }

  #eraseIfDead(instruction: Instruction): boolean {
    if (!isTriviallyDead(instruction)) return false;
    this.#debug?.(`Erasing, as it is dead: ${showInstruction(instruction)}`);
    salvageDebugValues(instruction);
    eraseWithDeadInputs(instruction);
    return true;
  }

  /** Does what the rules say, once. */
  #step(instruction: Instruction): boolean {
    const decision = this.#decide(instruction);
    this.#debug?.(`Legalizing: ${showInstruction(instruction)}\n.. ${showDecision(decision)}`);
    if (decision.action === "legal") return true;
    this.#history.check(instruction, decision);
    this.#products = [];
    this.#cx.build.before(instruction);
    const { outcome, wasEdited } = this.#lists.rewriting(instruction, () => this.#apply(instruction, decision));
    if (wasEdited || this.#products.length > 0) this.#history.record(instruction, this.#products, decision);
    if (outcome === "unable") {
      this.#debug?.(".. Unable to legalize");
      return false;
    }
    this.#flags.record(instruction, this.#products, decision);
    if (outcome === "replaced") instruction.erase();
    this.#showProducts();
    return true;
  }

  /** Intrinsics have no rules: the target rewrites the ones it names. */
  readonly #decideOnIntrinsic = memoized((name: string): Decision => {
    const { intrinsics, otherIntrinsics = "legal" } = this.#cx.target;
    const rewrite = intrinsics?.[name];
    const query = { opcode: name as Opcode, types: [], memory: [] };
    return { query, action: rewrite ? "custom" : otherIntrinsics, rewrite, typeIndex: 0, type: NO_TYPE, place: 0 };
  });

  #decide(instruction: Instruction): Decision {
    const { descriptor, opcode, operands } = instruction;
    const callee = descriptor.flags.isVariadic && hasTrait(opcode, "intrinsic") && operands[instruction.defCount];
    if (!callee || callee.kind !== "intrinsic") return decisionFor(this.#cx.rules, instruction);
    const decision = this.#decideOnIntrinsic(callee.name);
    // What the target rewrites it to would compute in IEEE formats.
    const isMisread =
      decision.rewrite && this.#cx.fn.hiddenKinds?.originals.get(instruction)?.types.some(isOtherFormat);
    return isMisread ? { ...decision, action: "unsupported" } : decision;
  }

  #apply(instruction: Instruction, decision: Decision): LegalizeResult {
    const { action, rewrite } = decision;
    if (action === "legal") return "kept";
    if (action === "unsupported" || hasToken(instruction)) return "unable";
    const handler = action === "custom" || rewrite ? rewrite : handlerOf(action, instruction.opcode);
    const outcome = handler ? handler(this.#cx, instruction, decision) : "unable";
    if (RESULTS.has(outcome)) return outcome;
    throw new InputError(`the custom action for ${decision.query.opcode} must return "replaced", "kept" or "unable"`);
  }

  #showProducts(): void {
    if (!this.#debug) return;
    for (const product of this.#products) if (product.block) this.#debug(`.. .. New MI: ${showInstruction(product)}`);
  }
}
