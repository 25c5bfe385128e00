// Runs a command of mirlit in this process, for scripts that make thousands of calls.
import { mirlit } from "../dist/tools.js";

export async function runMirlit(args, stdin = "") {
  const streams = { stdout: "", stderr: "" };
  const output = (name) => ({ isTerminal: false, write: (data) => (streams[name] += String(data)) });
  const status = await mirlit({
    args,
    cwd: process.cwd(),
    env: process.env,
    readStdin: async () => Buffer.from(stdin),
    stdout: output("stdout"),
    stderr: output("stderr"),
    warn() {},
  });
  return { status, ...streams };
}

/** The lines of `mirlit equiv` in a text. */
export function verdictsIn(text) {
  const lines = text.matchAll(/^(SAME|DIFFERENT|UNKNOWN): (.*?): (.*)/gm);
  return Array.from(lines, ([line, kind, name, detail]) => ({ line, kind, name, detail }));
}
