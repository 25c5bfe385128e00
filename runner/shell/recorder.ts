// Bash hides its calls of llc. A script in front of each notes its arguments and input, so that it can be made again.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { withoutOptions } from "../../passes/llc/arguments.ts";
import { programFor } from "../config/programs.ts";
import { NO_BYTES, PipeBuffer } from "./buffers.ts";
import { shimFolder } from "./shims.ts";
import type { Observer, Rerun, Shell } from "./state.ts";

/** A later line may overwrite the input, so it is copied. */
const SCRIPT = `call=$(mktemp -d "$0.calls/XXXXXX") || exit
words=("$PWD" "$(command -v -- "$1")") previous= named=
for word in "\${@:2}"; do
  if [[ $previous != -o && -f $word ]]; then
    named=$call/input-\${#words[@]}-\${word##*/} && cp -- "$word" "$named" && word=$named
  fi
  words+=("$word") previous=$word
done
printf '%s\\0' "\${words[@]}" >"$call/words"
[[ $named ]] || { cat >"$call/stdin" && exec <"$call/stdin"; }
exec "$@"
`;

const pathOf = ({ processes }: Shell): string => `${processes.scratch}/record-llc`;

/** The path of a program that runs its arguments. */
export function recorder(shell: Shell, bash: string): string {
  const path = pathOf(shell);
  mkdirSync(`${path}.calls`, { recursive: true });
  if (!existsSync(path)) writeFileSync(path, `#!${bash}\n${SCRIPT}`, { mode: 0o555 });
  return path;
}

export function rerunning(path: string, { cwd, env }: Pick<Shell, "cwd" | "env">, { processes, config }: Shell): Rerun {
  const run: Rerun["run"] = async (args, stdin) => {
    const [stdout, stderr] = [new PipeBuffer(), new PipeBuffer()];
    // The built-in llc has logged its rules once.
    const quiet = { ...env, MIRLIT_RULE_LOG: "" };
    const status = await processes.run({ path, args: [path, ...args], cwd, env: quiet, stdin, stdout, stderr }, config);
    const [output, errors] = [stdout, stderr].map((buffer) => new TextDecoder().decode(buffer.bytes()));
    return { status, stdout: output, stderr: errors };
  };
  return { program: path, run };
}

/** Makes each call that has been noted again, for the observer, and forgets it. */
export async function replayCalls(shell: Shell, observe: Observer): Promise<void> {
  const folder = `${pathOf(shell)}.calls`;
  try {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const read = (file: string): Uint8Array =>
        existsSync(`${folder}/${name}/${file}`) ? readFileSync(`${folder}/${name}/${file}`) : NO_BYTES;
      const [cwd, program, ...given] = new TextDecoder().decode(read("words")).split("\0").slice(0, -1);
      const place = { cwd, env: shell.env };
      if (!program) continue;
      const isShim = dirname(program) === shimFolder(shell.processes.scratch, shell.config);
      const llc = (isShim && programFor("llc", cwd, shell.env.PATH, shell.config)) || program;
      const [stdin, args] = [read("stdin"), [...withoutOptions(given, /^o$/), "-o", "-"]];
      const rerun = { ...rerunning(program, place, shell), program: llc };
      const { status, stdout } = await rerun.run(args, stdin);
      await observe({ ...place, args, stdin, status, stdout: Buffer.from(stdout), rerun, isReplayed: true });
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
