// Small scripts that give bash, `sh -c` and `xargs` the tools that the internal shell would run.
import { mkdtempSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { packagePath } from "../../support/package.ts";
import { NODE } from "../../support/process/system.ts";
import { quote } from "../../support/quote.ts";
import { choiceFor, TOOL_NAMES } from "../config/programs.ts";
import type { Config } from "../model.ts";

/** macOS clears these variables when a shell starts, so a script must set them again. */
export function loaderExports({ environment }: Config): string {
  const variables = Object.entries(environment).filter(([name]) => /^DYLD_\w*$/.test(name));
  return variables.map(([name, value]) => `export ${name}=${quote(value)}\n`).join("");
}

function shimText(name: string, folder: string, config: Config): string | undefined {
  const choice = choiceFor(name, config);
  if (choice === "external") return undefined;
  if (choice === "builtin" || choice === "default") {
    const words = [NODE, packagePath("dist/mirlit.cjs"), ...(name === "mirlit" ? [] : [name])];
    return `exec ${words.map(quote).join(" ")} "$@"\n`;
  }
  // The chosen program may be a script that calls the tool by its name, and must not find itself.
  const entry = quote(`${folder}:`);
  return `case $PATH in *${entry}*) PATH=\${PATH%%${entry}*}\${PATH#*${entry}};; esac\nexec ${quote(choice)} "$@"\n`;
}

const folders = new Map<string, string>();

export function shimFolder(scratch: string, config: Config): string {
  const exports = loaderExports(config);
  const key = [scratch, exports, ...TOOL_NAMES.map((name) => choiceFor(name, config))].join("\0");
  let folder = folders.get(key);
  if (folder) return folder;
  folder = mkdtempSync(`${scratch}/tools-`);
  for (const name of TOOL_NAMES) {
    const text = shimText(name, folder, config);
    if (text) writeFileSync(`${folder}/${name}`, `#!/bin/sh\n${exports}${text}`, { mode: 0o555 });
  }
  folders.set(key, folder);
  return folder;
}

/** The shims go before the suite's folders, and after any that the test has put first. */
export function withShims(searchPath: string, scratch: string, config: Config): string {
  const suites = config.environment.PATH?.split(delimiter) ?? [];
  const entries = searchPath.split(delimiter);
  const at = config.forcedTools.length > 0 ? 0 : entries.findIndex((folder) => suites.includes(folder));
  return at < 0 ? searchPath : entries.toSpliced(at, 0, shimFolder(scratch, config)).join(delimiter);
}
