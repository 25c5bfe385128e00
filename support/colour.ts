// Colour for mirlit's own reports. FileCheck has LLVM's exact sequences, since tests of it match them.
import { styleText } from "node:util";
import type { ToolContext } from "./tool.ts";

type Terminal = Pick<ToolContext, "stdout" | "env">;
type Colour = "red" | "green" | "cyan";

/** For text that goes to stdout. */
export function paint(colour: Colour, text: string, { stdout, env }: Terminal): string {
  const wantsColour = stdout.isTerminal && !env.NO_COLOR && env.TERM !== "dumb";
  return wantsColour ? styleText(colour, text, { validateStream: false }) : text;
}

const DIFF_COLOURS: Readonly<Record<string, Colour>> = { "-": "red", "+": "green", "@": "cyan" };

export function paintDiffLine(line: string, cx: Terminal): string {
  return line[0] in DIFF_COLOURS ? paint(DIFF_COLOURS[line[0]], line, cx) : line;
}
