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

interface TableIndex {
  /** From each spelling to its option's name. */
  readonly names: Map<string, string>;
  readonly lists: string[];
}

/** A built-in tool may be called thousands of times in a run. */
const indices = new WeakMap<OptionTable, TableIndex>();

function indexOf(table: OptionTable): TableIndex {
  let index = indices.get(table);
  if (index) return index;
  indices.set(table, (index = { names: new Map(), lists: [] }));
  for (const name in table) {
    const { kind, aliases } = table[name];
    index.names.set(name, name);
    if (aliases) for (const alias of aliases) index.names.set(alias, name);
    if (kind === "list") index.lists.push(name);
  }
  return index;
}

export function parseOptions<const Table extends OptionTable>(
  table: Table,
  args: readonly string[],
): ParsedOptions<Table> {
  const values: Record<string, ValueOfKind[OptionSpec["kind"]]> = {};
  const { names, lists } = indexOf(table);
  for (const name of lists) values[name] = [];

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
    const { name, attached } = identify(arg, table, names);
    const spec = table[name];
    const text = attached ?? spec.implied ?? (spec.kind === "flag" ? "" : args.at(++index));
    if (text === undefined) throw optionError(name, "requires a value!");
    if (spec.kind === "list") (values[name] as string[]).push(...(spec.commas ? text.split(",") : [text]));
    else values[name] = convert(name, spec, text);
  }
  return { values: values as OptionValues<Table>, positionals };
}

function identify(arg: string, table: OptionTable, names: Map<string, string>): { name: string; attached?: string } {
  const body = arg.slice(arg[1] === "-" ? 2 : 1);
  const equals = body.indexOf("=");
  const spelling = equals < 0 ? body : body.slice(0, equals);
  const name = names.get(spelling);
  if (name !== undefined) return { name, attached: equals < 0 ? undefined : body.slice(equals + 1) };
  for (const [prefix, owner] of names) {
    if (table[owner].joined && prefix.length === 1 && !arg.startsWith("--") && body.startsWith(prefix)) {
      return { name: owner, attached: body.slice(1) };
    }
  }
  const meant = closest(spelling, names.keys());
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
