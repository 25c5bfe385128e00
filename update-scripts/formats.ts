// Which updater a test gets. Its header tells, or else its RUN lines do.
import type { SourceFile } from "../support/source.ts";
import { ASSEMBLY } from "./assembly/format.ts";
import type { Format } from "./checks/format.ts";
import { scriptOf } from "./checks/header.ts";
import type { LlcRun, RunLineForm } from "./checks/run-lines.ts";
import { MIR } from "./mir/format.ts";
import type { UpdateOptions } from "./options.ts";

const FORMATS: readonly Format[] = [MIR, ASSEMBLY];

export function generatedFormat(text: string): Format | undefined {
  const script = scriptOf(text);
  return FORMATS.find((format) => format.script === script);
}

function printsMir({ program, args }: LlcRun, test: SourceFile): boolean {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(arg));
  if (has(/^--?debug-only=isel$/)) return false;
  if (program === "builtin" || has(/^--?(?:run-pass|passes|stop-after|stop-before)(?:=|$)/)) return true;
  // A script that stands for llc may pass those options itself.
  return test.name.endsWith(".mir") && !has(/^--?start-(?:after|before)(?:=|$)/);
}

/** `--force-update` overrides a header that no RUN line fits. */
export function formatOf(
  test: SourceFile,
  options: UpdateOptions,
  runsIn: (form: RunLineForm) => readonly LlcRun[],
): Format {
  const generated = generatedFormat(test.text);
  if (generated && !options["force-update"]) return generated;
  const kinds = runsIn(MIR.runLineForm(test, options)).map((run) => printsMir(run, test));
  if (generated && kinds.includes(generated === MIR)) return generated;
  return kinds.includes(true) ? MIR : ASSEMBLY;
}
