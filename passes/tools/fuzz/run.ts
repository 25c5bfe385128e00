// One run of `mirlit fuzz`: what it does with its llc, and what it prints.

import { readdirSync } from "node:fs";
import { InputError } from "../../../support/diagnostics.ts";
import { pathFrom, readSource } from "../../../support/files.ts";
import type { Progress } from "../../../support/progress.ts";
import type { ToolContext } from "../../../support/tool.ts";
import { Dice } from "../../generate/dice.ts";
import type { RandomMachine } from "../../generate/function.ts";
import type { LoadedTarget } from "../../load/load.ts";
import { optionsOf } from "../equiv/llc-call.ts";
import { functionAttributes } from "../llc/options.ts";
import { progressOn } from "../own-llc.ts";
import { generatorFor } from "../rules/verdicts.ts";
import { Aims } from "./aim.ts";
import { runCampaign } from "./campaign.ts";
import type { Examiner } from "./examiner.ts";
import { Faults } from "./faults.ts";
import { failuresIn } from "./given-file.ts";
import { instructionsOf } from "./lines.ts";
import { pipelinesOf } from "./pipelines.ts";
import type { Failure } from "./symptom.ts";
import { counted, summaryOf, Tally } from "./tally.ts";
import { headline, MARK, writeTest } from "./test-file.ts";

export interface RunSettings {
  readonly cx: ToolContext;
  /** As the user wrote it, less any final slash. */
  readonly folder: string;
  readonly architecture: string;
  /** llc's, from `-mtriple` on. */
  readonly args: readonly string[];
  readonly examiner: Examiner;
  readonly machine: RandomMachine | undefined;
  readonly interrupt: AbortSignal;
}

export interface Search {
  readonly target: LoadedTarget | undefined;
  readonly seed: number;
  readonly count: number;
  readonly isTimeUp: () => boolean;
}

export class FuzzRun {
  readonly faults: Faults;
  readonly #settings: RunSettings;
  readonly #isBuiltIn: boolean;
  readonly #tally = new Tally();
  readonly #progress: Progress | undefined;

  constructor(settings: RunSettings) {
    const { cx, examiner } = (this.#settings = settings);
    this.#isBuiltIn = examiner.llc.options.program === "builtin";
    this.#progress = progressOn(cx, "Starting");
    this.faults = new Faults({
      ...settings,
      write: (failure, isReduced) => this.#write(failure, isReduced),
      onReducing: ({ sample, symptom }) =>
        this.#show(`; reducing one in ${symptom.pass}, now ${counted(instructionsOf(sample).length, "instruction")}`),
    });
  }

  #say(line: string): void {
    this.#progress?.clear();
    this.#settings.cx.stdout.write(`${line}\n`);
  }

  #show(doing: string = ""): void {
    this.#progress?.show(
      `${counted(this.#tally.total, "function")}, ${counted(this.faults.all.length, "fault")}${doing}`,
    );
  }

  #write(failure: Failure, isReduced: boolean): void {
    const { cx, folder, architecture, examiner } = this.#settings;
    const timeout = examiner.llc.options.timeout!;
    const path = writeTest(failure, isReduced, {
      folder,
      cwd: cx.cwd,
      architecture,
      isBuiltIn: this.#isBuiltIn,
      timeout,
    });
    this.#say(`${path}: ${headline(failure)}\n  ${failure.symptom.detail.replaceAll("\n", "\n  ")}`);
  }

  async reduce(path: string): Promise<void> {
    const { faults } = this;
    const file = readSource(path, this.#settings.cx.cwd);
    const { failures, notes } = await failuresIn(file, this.#settings);
    await faults.addAll(failures);
    const advice = notes.map((message) => ({ severity: "note" as const, message }));
    if (faults.all.length === 0) throw new InputError(`no function of '${path}' shows a fault`, undefined, advice);
  }

  /** The tests of earlier runs count as found, unless their faults have been fixed. */
  async #recallTests(): Promise<void> {
    const { cx, folder, architecture } = this.#settings;
    const isTest = (name: string): boolean => name.startsWith(`${architecture}-`) && /\.(mir|ll)$/.test(name);
    for (const name of readdirSync(pathFrom(cx.cwd, folder)).filter(isTest).sort()) {
      const file = readSource(`${folder}/${name}`, cx.cwd);
      const [failure] = file.text.includes(MARK) ? (await failuresIn(file, this.#settings)).failures : [];
      if (!failure) continue;
      this.faults.remember(failure);
      this.#say(`${file.name}: ${headline(failure)}, as before`);
    }
  }

  async search({ target, seed, count, isTimeUp }: Search): Promise<void> {
    const { args, examiner, machine } = this.#settings;
    const [{ faults }, tally, dice, { options }] = [this, this.#tally, new Dice(seed), optionsOf(args)];
    const pipelines = await pipelinesOf(examiner.llc, args);
    const variesFeatures = !options.mcpu && options.mattr.length === 0;
    const tests = { attributes: functionAttributes(options), setsFeatures: variesFeatures, names: "numbered" } as const;
    const aims = target && machine && new Aims((await generatorFor(target, tests)).generator, dice);
    const sources = { dice, pipelines, machine, aims, compilesIr: !this.#isBuiltIn, variesFeatures };
    await this.#recallTests();
    try {
      await runCampaign({ ...sources, examiner, faults, tally, count, isTimeUp, onRound: () => this.#show() });
    } finally {
      this.#say([...summaryOf(tally, aims), `Faults: ${faults.all.length}`].join("\n"));
    }
    if (tally.functions.compiled + faults.all.length === 0)
      throw new InputError("llc compiled no function, so nothing was checked");
  }

  close(): void {
    this.#progress?.stop();
  }
}
