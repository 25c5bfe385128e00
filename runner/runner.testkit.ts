import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { mirlit } from "../bin/tools.ts";
import { capture } from "../support/capture.ts";
import { packagePath } from "../support/package.ts";

export const ENV = { PATH: process.env.PATH, HOME: process.env.HOME };

const root = realpathSync(mkdtempSync(join(tmpdir(), "mirlit-test-")));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder with these files. Its name, and so that of a suite with no config, is `name`. Scripts can be run. */
export function folderWith(files: Record<string, string | Uint8Array>, name = "suite") {
  const folder = join(mkdtempSync(join(root, "case-")), name);
  mkdirSync(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: content.toString().startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

export function verdictsIn(stdout: string) {
  const lines = stdout.matchAll(/^([A-Z]+): .* :: (.*) \(\d+ of \d+.*\)$/gm);
  return Object.fromEntries([...lines].map(([, verdict, name]) => [name, verdict]));
}

/** Runs `mirlit` in this process, on one worker unless the arguments say otherwise. */
export async function run(cwd: string, args: string[], env = {}) {
  const all = args[0] === "lint" || args[0] === "update" ? args : ["-j1", ...args];
  const result = await capture(mirlit, { args: all, cwd, env: { ...ENV, ...env } });
  return { ...result, verdicts: verdictsIn(result.stdout) };
}

/** Starts Node in a process of its own. */
export function startNode(cwd: string, args: string[], env = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...ENV, ...env } });
  const parts = [once(child, "close"), text(child.stdout).catch(() => ""), text(child.stderr)] as const;
  const done = Promise.all(parts).then(([[status, signal], stdout, stderr]) => ({ status, signal, stdout, stderr }));
  return { child, done };
}

export const COMMAND = packagePath("dist/mirlit.cjs");
