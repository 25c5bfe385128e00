// The pass manager: it alone checks properties, dumps, verifies, and decides what a failure means.
import { InputError } from "../../../support/diagnostics.ts";
import { CRASHED, type ToolContext } from "../../../support/tool.ts";
import { placeInHooks } from "../../load/hooks-module.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { FatalError } from "../../mir/fatal.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { type Instruction, OperandKindError } from "../../mir/instruction.ts";
import type { MachineModule } from "../../mir/module.ts";
import {
  type CodeModel,
  type FunctionPass,
  type Pass,
  type PassContext,
  PassFailure,
  type RelocationModel,
} from "../../mir/pass.ts";
import { dumpFunction, sourcePlace } from "../../mir/print/dump.ts";
import { showInstruction } from "../../mir/print/instruction.ts";
import { canDebugify, debugify, stripDebug } from "./debugify.ts";
import type { LlcOptions } from "./options.ts";
import { checkRules } from "./refusals.ts";
import type { SemanticsCheck } from "./semantics-check.ts";
import { verifyOrCrash } from "./verifier-pass.ts";

export interface NamedPass {
  readonly name: string;
  readonly pass: Pass<LoadedTarget>;
}

interface Step {
  readonly name: string;
  readonly pass: FunctionPass;
  readonly run: (fn: MachineFunction) => void;
}

export class Pipeline {
  readonly #cx: ToolContext;
  readonly #options: LlcOptions;
  readonly #target: LoadedTarget;
  readonly #plugin: TargetPlugin | undefined;
  readonly #module: MachineModule;
  readonly #codeModel: CodeModel;
  readonly #failureIsFatal: boolean;
  readonly #debugifies: boolean;
  #showsRemarksOf: ((pass: string) => boolean) | undefined;
  #semantics: SemanticsCheck | undefined;

  constructor(
    cx: ToolContext,
    options: LlcOptions,
    target: LoadedTarget,
    module: MachineModule,
    plugin?: TargetPlugin,
  ) {
    this.#plugin = plugin;
    this.#target = target;
    this.#cx = cx;
    this.#options = options;
    this.#module = module;
    this.#codeModel = (options["code-model"] ?? "small") as CodeModel;
    const fallsBack = options.O === "0" && module.conventions.fallsBackAtO0?.(module.target.triple, this.#codeModel);
    this.#failureIsFatal = (options["global-isel-abort"] ?? (fallsBack ? "0" : "1")) === "1";
    this.#debugifies = options["debugify-and-strip-all-safe"] === true && canDebugify(module);
  }

  /** As in LLVM, each function goes through a whole run of function passes before the next one starts. */
  async run(passes: readonly NamedPass[]): Promise<void> {
    const { "pass-remarks": passed, "pass-remarks-missed": missed } = this.#options;
    if (passed || missed) {
      const { regexMatcher } = await import("../../../support/regex/matcher.ts");
      if (passed) regexMatcher(passed); // Only to refuse a bad one.
      if (missed) this.#showsRemarksOf = regexMatcher(missed);
    }
    if (this.#options["verify-semantics"]) {
      const { SemanticsCheck } = await import("./semantics-check.ts");
      this.#semantics = new SemanticsCheck(this.#cx, this.#options, await this.#target.part("semantics"));
    }
    if (this.#target.source.hooks) {
      const { OPERAND_CHECK } = await import("../../load/hook-checks/check.ts");
      for (const fn of this.#module.orderedFunctions()) fn.observers.add(OPERAND_CHECK);
    }
    let steps: Step[] = [];
    for (const { name, pass } of passes) {
      if (this.#options["debugify-and-strip-all-safe"] && !this.#debugifies)
        this.#cx.stderr.write("ModuleDebugify: Skipping module with debug info\n");
      if (pass.kind === "function") {
        steps.push({ name, pass, run: await pass.prepare(this.#contextOf({ name, pass }), this.#target) });
        continue;
      }
      this.#runSteps(steps);
      steps = [];
      await pass.run(this.#module, this.#contextOf({ name, pass }), this.#target);
      for (const fn of this.#module.orderedFunctions()) this.#after({ name, pass }, fn);
    }
    this.#runSteps(steps);
    this.#semantics?.finish();
  }

  #runSteps(steps: readonly Step[]): void {
    for (const fn of this.#module.orderedFunctions()) {
      for (const step of steps) {
        if (this.#debugifies) debugify(fn);
        this.#runStep(step, fn);
        this.#after(step, fn);
      }
      dropAnalyses(fn, []);
    }
  }

  #runStep(step: Step, fn: MachineFunction): void {
    const { name, pass } = step;
    this.#dump("Before", step, fn);
    for (const property of pass.clears ?? []) fn.properties.delete(property);
    if (fn.blocks.length > 0 && !fn.properties.has("failedISel")) {
      const missing = pass.needs.filter((property) => !fn.properties.has(property));
      if (missing.length > 0) {
        const wanted = missing.map((property) => `'${property}: true'`).join(" and ");
        throw new InputError(`${name} needs function '${fn.name}' to have ${wanted}`, fn.range);
      }
      if (pass.gives.includes("selected")) checkRules(fn, this.#plugin);
      try {
        if (this.#semantics) this.#semantics.check(step, fn, () => step.run(fn));
        else step.run(fn);
      } catch (error) {
        this.#recover(step, fn, error);
      }
    }
    for (const property of pass.gives) fn.properties.add(property);
    dropAnalyses(fn, pass.preserves);
    const problems = this.#options["verify-cse"] ? (fn.analyses.get("cse")?.verify?.() ?? []) : [];
    if (problems.length > 0) {
      throw new FatalError(`${name} does not preserve the CSE table (in function: ${fn.name})`, CRASHED, problems);
    }
  }

  #recover(step: Step, fn: MachineFunction, error: unknown): void {
    const { name, pass } = step;
    if (!(error instanceof PassFailure)) {
      if (error instanceof FatalError) throw error;
      const place = placeInHooks(error);
      if (place) throw new InputError(`${(error as Error).message} (in function: ${fn.name})`, place);
      if (error instanceof InputError) throw error;
      if (error instanceof OperandKindError)
        return this.#recover(step, fn, new PassFailure(error.message, error.instruction));
      throw new Error(`internal error in ${name} on function '${fn.name}'`, { cause: error });
    }
    const { instruction, notes } = error;
    const message = instruction ? `${error.message}: ${showInstruction(instruction)}` : error.message;
    if (this.#failureIsFatal) throw new FatalError(`${message} (in function: ${fn.name})`, 1, notes);
    fn.properties.add("failedISel");
    dropAnalyses(fn, []);
    this.#remark(pass, fn, message, instruction);
  }

  #after(step: NamedPass, fn: MachineFunction): void {
    this.#dump("After", step, fn);
    if (this.#debugifies) stripDebug(fn);
    if (!this.#options["verify-machineinstrs"] || fn.properties.has("failsVerification")) return;
    verifyOrCrash(fn, `After ${step.pass.title}`);
  }

  #dump(when: "Before" | "After", { name, pass }: NamedPass, fn: MachineFunction): void {
    const options = this.#options;
    const dumpsAll = when === "Before" ? options["print-before-all"] : options["print-after-all"];
    if (!dumpsAll && !(when === "Before" ? options["print-before"] : options["print-after"]).includes(name)) return;
    const only = options["filter-print-funcs"];
    if (only.length > 0 && !only.includes(fn.name)) return;
    this.#cx.stderr.write(`# *** IR Dump ${when} ${pass.title} (${name}) ***:\n${dumpFunction(fn)}`);
  }

  #remark(pass: Pass<LoadedTarget>, fn: MachineFunction, message: string, at?: Instruction): void {
    if (!this.#showsRemarksOf?.(pass.remarkName ?? "")) return;
    const place = at?.debugLocation && sourcePlace(fn, at.debugLocation);
    this.#cx.stderr.write(
      place
        ? `remark: ${place.file}:${place.line}:${place.column}: ${message}\n`
        : `remark: <unknown>:0:0: ${message} (in function: ${fn.name})\n`,
    );
  }

  #contextOf({ name, pass }: NamedPass): PassContext {
    const { target, conventions, ir } = this.#module;
    const options = this.#options;
    const asked = options["relocation-model"] as RelocationModel | undefined;
    const traces = options.debug || options["debug-only"].includes(name);
    return {
      options,
      env: this.#cx.env,
      cwd: this.#cx.cwd,
      optLevel: Number(options.O ?? 2) as PassContext["optLevel"],
      codeModel: this.#codeModel,
      relocationModel: conventions.relocationModel?.(target.triple, asked) ?? asked ?? "static",
      abi: options["target-abi"] ?? ir.flags.get("target-abi")?.slice(2, -1) ?? "",
      checksLegality: !options["disable-gisel-legality-check"],
      debug: traces ? (line) => this.#cx.stderr.write(`${line}\n`) : undefined,
      remark: (fn, message, at) => this.#remark(pass, fn, message, at),
      show: (text) => this.#cx.stderr.write(text),
      warn: (message, fn) => this.#cx.warn({ severity: "warning", message, range: fn?.range }),
    };
  }
}

function dropAnalyses({ analyses }: MachineFunction, preserved: FunctionPass["preserves"]): void {
  analyses.forEach((analysis, name) => {
    if (preserved.includes(name)) return;
    analysis.release?.();
    analyses.delete(name);
  });
}
