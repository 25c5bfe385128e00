// Which program a tool's bare name in a RUN line comes to under a config.
import { basename } from "node:path";
import type { Config } from "../model.ts";
import { pythonRegex } from "../script/python-regex.ts";
import { choiceFor, findProgram } from "../shell/shims.ts";

/** `builtin`, an absolute path, or nothing if the suite gives none. Run it in `config.environment`. */
export function programOf(name: "llc" | "FileCheck", config: Config): string | undefined {
  const choice = choiceFor(name, config);
  if (choice !== "external") return choice;
  const substituted = config.substitutions.find(
    ({ pattern, replacement }) => basename(replacement) === name && pythonRegex(pattern).test(` ${name} `),
  );
  return findProgram(substituted?.replacement ?? name, "/", config.environment.PATH);
}
