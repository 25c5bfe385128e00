// Prints results as they come.

import type { Release } from "../../passes/target/releases.ts";
import { paint } from "../../support/colour.ts";
import { Progress } from "../../support/progress.ts";
import type { CommandContext } from "../command-context.ts";
import type { Outcome, Test } from "../model.ts";
import type { Options } from "../options.ts";
import type { Warning } from "../warnings.ts";
import { type Display, displayOf, isShown } from "./display.ts";
import { annotation, failureAnnotation, isOnGitHub } from "./github.ts";
import { header, metricsBlock, namedByPath, otherToolsOf, outputBlock, resultLine } from "./lines.ts";
import { failureDetails, regenerationHint } from "./terminal.ts";

export class ConsoleReporter {
  warnings = 0;
  readonly explainsFailures: boolean;
  readonly display: Display;
  readonly #options: Options;
  readonly #cx: CommandContext;
  readonly #seenWarnings = new Set<string>();
  readonly #seenTools = new Set<string>();
  #progress: Progress | undefined;
  #total = 0;
  #finished = 0;
  #failed = 0;

  constructor(options: Options, cx: CommandContext, release: Release | undefined) {
    this.display = displayOf(options.display, release);
    this.#options = options;
    this.#cx = cx;
    this.explainsFailures = cx.stdout.isTerminal || isOnGitHub(cx);
  }

  #print(text: string): void {
    this.#progress?.clear();
    this.#cx.stdout.write(text);
  }

  start(tests: readonly Test[], discovered: number, workers: number): void {
    const { host, stdout } = this.#cx;
    this.#total = tests.length;
    this.#finished = this.#failed = 0;
    if (this.display.results === "off") return;
    stdout.write(header(tests, discovered, workers));
    if (host && stdout.isTerminal && !this.#options["no-progress-bar"])
      this.#progress = new Progress(host.stdout, "Testing");
  }

  warn(warning: Warning): void {
    if (this.#seenWarnings.has(warning.text)) return;
    this.#seenWarnings.add(warning.text);
    this.warnings++;
    if (isOnGitHub(this.#cx)) this.#print(annotation(this.#options.strict ? "error" : "warning", warning, this.#cx));
    this.#progress?.clear();
    this.#cx.stderr.write(warning.text);
  }

  #describe(outcome: Outcome): string {
    const [options, cx] = [this.#options, this.#cx];
    const { isFailure } = outcome.result.verdict;
    const showsOutput = isShown(this.display.output, isFailure);
    const named = options["relative-paths"] ? namedByPath(outcome, cx.cwd) : outcome;
    const line = resultLine(named, this.#finished, this.#total);
    const rest = (showsOutput ? outputBlock(named) : "") + metricsBlock(named);
    if (!isFailure) return line + rest;
    if (!cx.stdout.isTerminal) return line + rest + regenerationHint(outcome, options, cx);
    return `${paint("red", line.trimEnd(), cx)}\n${rest}${failureDetails(outcome, showsOutput, options, cx)}`;
  }

  result(outcome: Outcome): void {
    const { test, result } = outcome;
    const { verdict } = result;
    const { results, output } = this.display;
    this.#finished++;
    this.#failed += Number(verdict.isFailure);
    // The progress line stands for the tests that pass.
    const level = results === "all" && output !== "all" && this.#progress ? "failed" : results;
    if (isShown(level, verdict.isFailure)) this.#print(this.#describe(outcome));
    if (verdict.isFailure && isOnGitHub(this.#cx)) this.#print(failureAnnotation(outcome, this.#cx));
    for (const tool of results === "off" ? [] : otherToolsOf(result)) {
      if (!this.#seenTools.has(tool)) this.#print(`-- ${tool}, first in ${test.name} --\n`);
      this.#seenTools.add(tool);
    }
    for (const warning of result.warnings ?? []) this.warn(warning);
    this.#progress?.show(
      `${this.#finished} of ${this.#total}${this.#failed ? `, ${this.#failed} failed` : ""}: ${test.name}`,
    );
  }

  finish(): void {
    this.#progress?.stop();
  }
}
