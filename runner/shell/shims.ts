// Which program a tool's name stands for, and small scripts that give bash, `sh -c` and `xargs` the same answer.
import { mkdtempSync, statSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { pathFrom } from "../../support/files.ts";
import { packagePath } from "../../support/package.ts";
import type { Config, ToolChoice } from "../model.ts";
import { NODE } from "../system.ts";
import { quote } from "./quote.ts";

export const TOOL_NAMES = ["mirlit", "llc", "FileCheck", "not", "count", "split-file"] as const;

export function choiceFor(name: string, config: Config): ToolChoice {
  if (name === "llc") return config.llc;
  if (name === "FileCheck") return config.filecheck;
  return (TOOL_NAMES as readonly string[]).includes(name) ? "builtin" : "external";
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  } catch {
    return false;
  }
}

export function findProgram(name: string, cwd: string, searchPath = "/bin:/usr/bin"): string | undefined {
  const folders = name.includes("/") ? [""] : searchPath.split(delimiter);
  for (const folder of folders) {
    const path = pathFrom(cwd, folder ? `${folder}/${name}` : name);
    if (isFile(path)) return path;
  }
  return undefined;
}

const folders = new Map<string, string>();

export function shimFolder(scratch: string, config: Config): string {
  const key = `${scratch}\0${config.llc}\0${config.filecheck}`;
  let folder = folders.get(key);
  if (folder) return folder;
  folder = mkdtempSync(`${scratch}/tools-`);
  for (const name of TOOL_NAMES) {
    const choice = choiceFor(name, config);
    if (choice === "external") continue;
    const builtIn = [NODE, packagePath("dist/mirlit.cjs"), ...(name === "mirlit" ? [] : [name])];
    const command = (choice === "builtin" ? builtIn : [choice]).map(quote).join(" ");
    // The chosen program may be a script that calls the tool by its name, and must not find itself.
    const leave = choice === "builtin" ? "" : `PATH=\${PATH#${quote(`${folder}:`)}}\n`;
    writeFileSync(`${folder}/${name}`, `#!/bin/sh\n${leave}exec ${command} "$@"\n`, { mode: 0o755 });
  }
  folders.set(key, folder);
  return folder;
}
