// Suites that ask for bash. A test goes to the real bash unless every line means the same in our shell.
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import type { RunLine } from "../script/substitute.ts";
import { assignVariables } from "./builtins.ts";
import { ReportBuffer } from "./buffers.ts";
import type { ScriptRun } from "./internal.ts";
import { type Command, parseCommandLine } from "./parse.ts";
import { quote } from "./quote.ts";
import { choiceFor, findProgram, shimFolder, TOOL_NAMES } from "./shims.ts";
import type { Shell } from "./state.ts";

/** Bash's keywords, and its built-ins that no program stands in for. */
const BASH_WORDS = new Set(
  `! . : alias bg bind break builtin caller case cd command compgen complete compopt continue coproc declare dirs disown do
  done elif else enable esac eval exec exit export fc fg fi for function getopts hash help history if in jobs kill let local
  logout mapfile popd printf pushd pwd read readarray readonly return select set shift shopt source suspend test then time
  times trap type typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);
const COMMON_REDIRECTS = new Set(["<", ">", ">>", "2>", "2>>", "&>"]);

function isCommonCommand({ words, redirects }: Command): boolean {
  const texts = words.map(({ text }) => text);
  if (BASH_WORDS.has(texts[0]) || texts[0].includes("=")) return false;
  if (texts[0] === "echo" && texts[1]?.startsWith("-")) return false;
  const hasPlainWrappers = texts.every((text, index) => {
    if (text !== "env") return basename(text) !== "not" || index < texts.length - 1;
    const program = texts.at(index + 1 + assignVariables({}, texts.slice(index + 1)));
    return program !== undefined && !program.startsWith("-") && !texts[index + 1].startsWith("--");
  });
  return (
    hasPlainWrappers &&
    redirects.every(({ operator, target: { text } }) =>
      operator === "2>&"
        ? text === "1"
        : COMMON_REDIRECTS.has(operator) && (text === "/dev/null" || !text.startsWith("/dev/")),
    )
  );
}

export function meansTheSameInBash(command: string): boolean {
  const unquoted = command.replace(/'[^']*'|"[^"$`\\]*"/g, "x");
  if (/[$`\\(){}[*?~!#'"]|[^\S \t]/.test(unquoted)) return false;
  try {
    return parseCommandLine(command).every(
      ({ operator, pipeline }) => operator !== "&" && pipeline.every(isCommonCommand),
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

const TOOL_PATH = new RegExp(
  `(?<=^|[\\s|&;(\`'"])/[^\\s|&;()<>\`'"]*/(${TOOL_NAMES.join("|")})(?=$|[\\s|&;)<>\`'"])`,
  "g",
);

/** PATH finds the shims for bare names. This does so for the full paths that a config puts in their place. */
function withShims(command: string, { config, cwd, processes }: Shell): string {
  return command.replace(TOOL_PATH, (path, name: string) => {
    const isTool = config.substitutions.some(({ replacement }) => replacement.includes(path)) || findProgram(path, cwd);
    return isTool && choiceFor(name, config) !== "external"
      ? quote(`${shimFolder(processes.scratch, config)}/${name}`)
      : path;
  });
}

export async function runInBash(lines: readonly RunLine[], shell: Shell): Promise<ScriptRun> {
  const { config, cwd, env, processes } = shell;
  const groups = lines.map(({ label, command }) => {
    const trace = command ? `${command} # ${label}` : `${label} has no command after substitutions`;
    const announce = `{ set +x; } 2>/dev/null && printf '%s\\n' ${quote(trace)} >&2 && { set -x; } 2>/dev/null`;
    return command ? `{ ${announce} && { ${withShims(command, shell)}; }; }` : `{ ${announce}; }`;
  });
  const script = `${processes.scratch}/script`;
  writeFileSync(script, `${config.pipefail ? "set -o pipefail;" : ""}${groups.join(" &&\n")}\n`);

  const path = findProgram("bash", cwd, `${env.PATH}:/bin:/usr/bin`);
  if (path === undefined) throw new InputError("this suite runs its tests in bash, which is not on PATH");
  const [stdout, stderr] = [new ReportBuffer(), new ReportBuffer()];
  const status = await processes.run({
    path,
    args: [path, script],
    cwd,
    env,
    config,
    stdin: new Uint8Array(),
    stdout,
    stderr,
  });
  const trace = stderr.bytes().toString();
  return {
    status,
    lastLine: lines.findLast(({ label }) => trace.includes(` # ${label}\n`)),
    output: () => ({ stdout: stdout.bytes().toString(), stderr: trace }),
  };
}
