// Hands RUN lines to the real bash.
import { writeFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { findProgram } from "../../support/process/executables.ts";
import { quote } from "../../support/quote.ts";
import { programFor, TOOL_NAMES } from "../config/programs.ts";
import { type Command, splitWords } from "../script/pipelines.ts";
import { QuoteTracker } from "../script/quote.ts";
import type { RunLine } from "../script/substitute.ts";
import { ReportBuffer } from "./buffers.ts";
import type { ScriptRun } from "./internal.ts";
import type { Stage } from "./plan.ts";
import { READFILE } from "./readfile.ts";
import { recorder } from "./recorder.ts";
import { loaderExports, shimFolder } from "./shims.ts";
import type { Shell } from "./state.ts";

/** What starts a command, a redirect with its target, a closing parenthesis, or a word. */
const WORD = /(?:[^\s|&;()<>`'"\\$]+|\$(?!\()|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+/.source;
const TOKEN = new RegExp(`([$<>]?\\(|[|;]|&(?!>))|((?:\\d*[<>]+[&|]?|&>>?)\\s*(?:${WORD})?)|[)\`]|(${WORD})`, "g");

/** Words after which a command's name may come. */
const BEFORE_NAME = /^(?:[!{]|if|then|elif|else|do|while|until|time|exec|command|env|not|--crash|-u|\w+=[^]*)$/;

/** Replaces the name of each command. Arguments, quoted text and the targets of redirects stay as they are. */
function mapCommandNames(line: string, replace: (name: string) => string): string {
  let expectsName = true;
  let isInBackquotes = false;
  let previous = "";
  return line.replace(TOKEN, (token: string, opener?: string, redirect?: string, word?: string) => {
    if (redirect) return token;
    if (!word) {
      if (token === "`") isInBackquotes = !isInBackquotes;
      expectsName = opener !== undefined || (token === "`" && isInBackquotes);
      return token;
    }
    const isPrefix = BEFORE_NAME.test(word) || previous === "-u";
    previous = word;
    if (!expectsName || isPrefix) return word;
    const name = replace(word);
    expectsName = name !== word && basename(splitWords(name)[0]) === "not";
    return name;
  });
}

/** Bare names reach the shims through PATH. This redirects the paths that a config substitutes for those names. */
function withShimPaths(line: string, shell: Shell): string {
  const { config, cwd, env, processes, onLlc } = shell;
  const redirected = mapCommandNames(line, (word) => {
    const [path] = splitWords(word);
    const name = basename(path);
    if (name === path || !TOOL_NAMES.includes(name)) return word;
    // A relative path may mean another file after a `cd`.
    const isReplaced =
      config.forcedTools.includes(name) ||
      (isAbsolute(path) && programFor(path, cwd, env.PATH, config) !== findProgram(path, cwd));
    return isReplaced && programFor(name, cwd, env.PATH, config) !== findProgram(name, cwd, env.PATH)
      ? quote(`${shimFolder(processes.scratch, config)}/${name}`)
      : word;
  });
  if (!onLlc) return redirected;
  const isLlc = (word: string): boolean => basename(splitWords(word)[0]) === "llc";
  return mapCommandNames(redirected, (word) =>
    isLlc(word) ? `${quote(recorder(shell, findBash(shell)))} ${word}` : word,
  );
}

/** Bash ignores the status of a substitution, so one whose file is missing ends the script itself. */
function withFilesRead(line: string): string {
  const quotes = new QuoteTracker(line, "bash");
  return line.replace(READFILE, (_, path: string, offset: number) => {
    const open = quotes.openAt(offset) ?? "";
    const content = `$(cat -- ${open}${path}${open} || kill $$)`;
    return open === "'" ? `'"${content}"'` : content;
  });
}

function preamble({ config }: Shell): string {
  return loaderExports(config) + (config.pipefail ? "set -o pipefail;" : "");
}

function findBash({ cwd, env }: Shell): string {
  const path = findProgram("bash", cwd, `${env.PATH}:/bin:/usr/bin`);
  if (path === undefined) throw new InputError("this suite runs its tests in bash, which is not on PATH");
  return path;
}

/** A whole pipeline as one stage that bash runs. */
export function stageInBash(pipeline: readonly Command[], shell: Shell): Stage {
  const commands = pipeline.map(({ words, redirects }) => [
    ...words.map(({ text }) => quote(text)),
    ...redirects.map(({ operator, target }) => operator + quote(target.text)),
  ]);
  const line = commands.map((words) => words.join(" ")).join(" | ");
  const program = findBash(shell);
  return {
    command: { words: ["bash", "-c", line].map((text) => ({ text })), redirects: [] },
    name: "bash",
    program,
    args: [program, "-c", `${preamble(shell)}${withShimPaths(line, shell)}; exit`],
    env: shell.env,
    negations: [],
  };
}

export async function runInBash(lines: readonly RunLine[], shell: Shell): Promise<ScriptRun> {
  const { config, cwd, env, processes } = shell;
  const groups = lines.map(({ label, command }) => {
    const trace = command ? `${command} # ${label}` : `${label} has no command after substitutions`;
    const announce = `{ set +x; } 2>/dev/null && printf '%s\\n' ${quote(trace)} >&2 && { set -x; } 2>/dev/null`;
    return command ? `{ ${announce} && { ${withFilesRead(withShimPaths(command, shell))}; }; }` : `{ ${announce}; }`;
  });
  const script = `${processes.scratch}/script`;
  writeFileSync(script, `${preamble(shell)}${groups.join(" &&\n")}\n`);

  const path = findBash(shell);
  const [stdout, stderr] = [new ReportBuffer(), new ReportBuffer()];
  const status = await processes.run({ path, args: [path, script], cwd, env, stdout, stderr }, config);
  const trace = stderr.bytes().toString();
  return {
    status,
    lastLine: lines.findLast(({ label }) => trace.includes(` # ${label}\n`)),
    output: () => ({ stdout: stdout.bytes().toString(), stderr: trace }),
  };
}
