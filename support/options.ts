// LLVM-style options: `-name=value`, `--name value` and `-O0` alike.
import { InputError } from "./diagnostics.ts";
import { closest } from "./suggest.ts";

export interface OptionSpec {
  /** A `flag` takes no value, or `=true` or `=false`. A `list` may repeat; for the others the last one counts. */
  readonly kind: "flag" | "string" | "integer" | "list";
  /** Without it the option is left out of `--help`. */
  readonly help?: string;
  readonly valueName?: string;
  readonly aliases?: readonly string[];
  readonly choices?: readonly string[];
  /** The value may follow the name directly, as in `-O0` and `-DX=1`. */
  readonly joined?: boolean;
  /** A list's value is split at commas. */
  readonly commas?: boolean;
  /** The value of the bare option, which then never takes the next argument. */
  readonly implied?: string;
}

export type OptionTable = Readonly<Record<string, OptionSpec>>;

interface ValueOfKind {
  flag: boolean | undefined;
  string: string | undefined;
  integer: number | undefined;
  list: string[];
}

export type OptionValues<Table extends OptionTable> = {
  readonly [Name in keyof Table]: ValueOfKind[Table[Name]["kind"]];
};

export interface ParsedOptions<Table extends OptionTable> {
  readonly values: OptionValues<Table>;
  readonly positionals: readonly string[];
}

export class UnknownOptionError extends InputError {}

const BOOLEANS = new Map([
  ...["", "1", "true", "True", "TRUE"].map((word) => [word, true] as const),
  ...["0", "false", "False", "FALSE"].map((word) => [word, false] as const),
]);

export function parseOptions<const Table extends OptionTable>(
  table: Table,
  args: readonly string[],
): ParsedOptions<Table> {
  const values: Record<string, ValueOfKind[OptionSpec["kind"]]> = {};
  for (const name in table) if (table[name].kind === "list") values[name] = [];

  const positionals: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    if (arg === "--") {
      positionals.push(...args.slice(index + 1));
      break;
    }
    if (arg === "-" || !arg.startsWith("-")) {
      positionals.push(arg);
      continue;
    }
    const { name, attached } = identify(arg, table);
    const spec = table[name];
    const text = attached ?? spec.implied ?? (spec.kind === "flag" ? "" : args.at(++index));
    if (text === undefined) throw optionError(name, "requires a value!");
    if (spec.kind === "list") (values[name] as string[]).push(...(spec.commas ? text.split(",") : [text]));
    else values[name] = convert(name, spec, text);
  }
  return { values: values as OptionValues<Table>, positionals };
}

function identify(arg: string, table: OptionTable): { name: string; attached?: string } {
  const body = arg.slice(arg[1] === "-" ? 2 : 1);
  const equals = body.indexOf("=");
  const spelling = equals < 0 ? body : body.slice(0, equals);
  const attached = equals < 0 ? undefined : body.slice(equals + 1);
  if (Object.hasOwn(table, spelling)) return { name: spelling, attached };
  const spellingsOf = (name: string): string[] => [name, ...(table[name].aliases ?? [])];
  const ownerOf = (text: string): string | undefined =>
    Object.keys(table).find((name) => spellingsOf(name).includes(text));
  const [name, joined] = [ownerOf(spelling), ownerOf(arg[1])];
  if (name !== undefined) return { name, attached };
  if (joined !== undefined && table[joined].joined) return { name: joined, attached: body.slice(1) };
  const meant = closest(spelling, Object.keys(table).flatMap(spellingsOf));
  throw new UnknownOptionError(
    `Unknown command line argument '${arg}'.${meant ? ` Did you mean '${dashed(meant)}'?` : ""}`,
  );
}

function convert(name: string, spec: OptionSpec, text: string): boolean | number | string {
  if (spec.choices && !spec.choices.includes(text)) {
    throw optionError(name, `Cannot find option named '${text}'! The choices are ${spec.choices.join(", ")}.`);
  }
  if (spec.kind === "flag") {
    const value = BOOLEANS.get(text);
    if (value === undefined) throw optionError(name, `'${text}' is invalid value for boolean argument! Try 0 or 1`);
    return value;
  }
  if (spec.kind !== "integer") return text;
  if (!/^\d+$/.test(text)) throw optionError(name, `'${text}' value invalid for uint argument!`);
  return Number(text);
}

function dashed(name: string): string {
  return name.length === 1 ? `-${name}` : `--${name}`;
}

function optionError(name: string, problem: string): InputError {
  return new InputError(`for the ${dashed(name)} option: ${problem}`);
}

export function formatHelp(usage: string, table: OptionTable): string {
  const rows = Object.entries(table).flatMap(([name, spec]) => {
    const value = spec.kind === "flag" ? "" : `=${spec.choices?.join("|") ?? spec.valueName ?? "VALUE"}`;
    return spec.help
      ? [{ label: [...(spec.aliases ?? []), name].map(dashed).join(", ") + value, help: spec.help }]
      : [];
  });
  const width = Math.max(...rows.map((row) => row.label.length));
  return `${usage}\n\nOptions:\n${rows.map((row) => `  ${row.label.padEnd(width)}  ${row.help}\n`).join("")}`;
}
