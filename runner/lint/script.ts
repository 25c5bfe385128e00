// The slips that a test's text shows before it runs. The runner and `mirlit lint` both report them.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { Config } from "../model.ts";
import type { Script } from "../script/parse.ts";
import type { RunLine } from "../script/substitute.ts";

export function lintScript(_script: Script, _config: Config): Diagnostic[] {
  return [];
}

export function lintCommands(_script: Script, _lines: readonly RunLine[], _config: Config): Diagnostic[] {
  return [];
}
