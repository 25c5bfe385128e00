// Check files, RUN lines and command lines. No command is run.

import { chooseTriple } from "../../passes/load/locate.ts";
import { functionAttributes, LLC_OPTIONS } from "../../passes/tools/llc/options.ts";
import { defaultConfig } from "../../runner/config/defaults.ts";
import { fileCheck as fileCheckTool } from "../../runner/filecheck/tool.ts";
import { callsOf } from "../../runner/lint/calls.ts";
import { lintCalls, lintScript } from "../../runner/lint/script.ts";
import { discoverySettings, readOptions } from "../../runner/options.ts";
import { unsupportedResult } from "../../runner/script/applicability.ts";
import { parseScript } from "../../runner/script/parse.ts";
import { parseCommandLine, tokenize } from "../../runner/script/pipelines.ts";
import { expandScript } from "../../runner/script/substitute.ts";
import { lineMeansTheSame } from "../../runner/shell/same-in-bash.ts";
import { capture } from "../../support/capture.ts";
import { parseOptions } from "../../support/options.ts";
import { quote } from "../../support/quote.ts";
import { SourceFile } from "../../support/source.ts";
import type { Tool } from "../../support/tool.ts";
import { checkRoundTrip, ownSeeds, type Subject } from "./subject.ts";

/** The checks and the input come from memory, whatever the arguments name. */
async function check(args: readonly string[], checks: string, stdin: string, env = {}): Promise<boolean> {
  const tool: Tool = (cx) => fileCheckTool({ ...cx, checks: Buffer.from(checks) });
  return (await capture(tool, { args: ["checks", ...args, "--input-file=-"], stdin, env })).status < 2;
}

export const fileCheck: Subject = {
  share: 140,
  // A seed has a line of arguments, then checks, a line `==`, and the input.
  seeds: () =>
    ownSeeds("checks.txt").map(({ text }) => {
      const [first, ...rest] = text.split("\n");
      return { text: rest.join("\n"), setting: first.split(" ").slice(1) };
    }),
  attempt(text, args) {
    const [checks, input = "x\n"] = text.split("\n==\n");
    return check(args, checks, input);
  },
};

const silent = { write() {}, isTerminal: false };
const CONTEXT = { cwd: "/", env: {}, stdout: silent, stderr: silent, readStdin: async () => Buffer.of(), warn() {} };
const CONFIG = { ...defaultConfig(CONTEXT, {}), recursionLimit: 4 };
const TEST = { sourcePath: "/a b/c'.test", execPath: "/out/c.test" };

const printWords = (command: string): string =>
  tokenize(command)
    .map((token) => (typeof token === "string" ? token : quote(token.text)))
    .join(" ");

export const runLines: Subject = {
  share: 140,
  seeds: () => ownSeeds("scripts.txt"),
  attempt(text) {
    const script = parseScript(new SourceFile(TEST.sourcePath, text));
    lintScript(script, CONFIG);
    unsupportedResult(script, CONFIG);
    const lines = expandScript(script, TEST, CONFIG);
    lintCalls(script, callsOf(lines, TEST, CONFIG));
    for (const { command } of lines) lineMeansTheSame(command);
    for (const { command } of lines) {
      parseCommandLine(command);
      checkRoundTrip(printWords(command), printWords);
    }
    return true;
  },
};

/** Each gets the words of a line, and the line itself for the variable that holds more options. */
const COMMANDS: Record<string, (args: string[], line: string) => boolean | Promise<boolean>> = {
  FileCheck: (args, line) => check(line.length % 4 ? args : [], "A: [[X]]", "x\n", { FILECHECK_OPTS: line }),
  llc(args) {
    const { values } = parseOptions(LLC_OPTIONS, args);
    functionAttributes(values);
    return Boolean(chooseTriple(values.mtriple, values.march));
  },
  mirlit(args, line) {
    // `@file` would read whatever the mutation happens to name.
    const cx = { ...CONTEXT, args: args.filter((arg) => !arg.startsWith("@")) };
    const { options } = readOptions({ ...cx, env: { LIT_OPTS: line.replaceAll("@", "") } });
    return Boolean(discoverySettings(options, cx));
  },
};

export const options: Subject = {
  share: 83,
  words: Object.keys(LLC_OPTIONS),
  seeds: () =>
    ownSeeds("options.txt").map(({ text }) => {
      const [command, ...args] = text.trim().split(" ");
      return { text: args.join(" "), setting: [command] };
    }),
  attempt: (line, [command]) => COMMANDS[command](line.split(" "), line),
};
