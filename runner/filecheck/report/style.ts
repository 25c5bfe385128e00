// The ANSI sequences that LLVM writes. Tests of FileCheck's colours match them exactly.
const SEQUENCES = {
  bold: "\x1b[1m",
  grey: "\x1b[0;1;30m",
  red: "\x1b[0;1;31m",
  green: "\x1b[0;1;32m",
  blue: "\x1b[0;1;34m",
  magenta: "\x1b[0;1;35m",
  cyan: "\x1b[0;1;36m",
  onCyan: "\x1b[0;1;46m",
  reset: "\x1b[0m",
};

export type Color = keyof typeof SEQUENCES;
export type Style = Readonly<Record<Color, string>>;

export function styleFor(usesColor: boolean): Style {
  return usesColor ? SEQUENCES : (Object.fromEntries(Object.keys(SEQUENCES).map((name) => [name, ""])) as Style);
}

export function paint(style: Style, color: Color, text: string): string {
  return style[color] + text + style.reset;
}
