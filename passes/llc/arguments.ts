/** Drops those options, with a value that stands apart. */
export function withoutOptions(args: readonly string[], names: RegExp): string[] {
  const nameOf = (arg: string = ""): string => /^--?([^=]+)/.exec(arg)?.[1] ?? "";
  const takesNext = (arg: string = ""): boolean => names.test(nameOf(arg)) && !arg.includes("=");
  return args.filter((arg, at) => !names.test(nameOf(arg)) && !takesNext(args[at - 1]));
}
