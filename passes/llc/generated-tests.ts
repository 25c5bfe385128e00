// The functions of a generated MIR file, each on its own, so that any of them can be put together again.

/** What messages call them. */
export const GENERATED_TESTS = "<generated tests>";

/** A MIR file that llc accepts, and in which it has nothing to compile. */
export const NO_FUNCTIONS = "--- |\n  declare void @probe()\n...\n";

export interface GeneratedTest {
  readonly name: string;
  /** The attributes of its IR function, written out. */
  readonly attributes: string;
  /** Its rule's pattern, and whether it is unconfirmed. */
  readonly comments: readonly string[];
  /** Its YAML keys but the body, less those that the parser works out. Selection may add the first virtual register. */
  readonly keys: readonly string[];
  /** Without check lines. */
  readonly body: readonly string[];
  readonly checks: readonly string[];
}

const KEPT_KEY = /^(name|legalized|regBankSelected|tracksRegLiveness|stack):/;
const isCheck = (line: string): boolean => /^\s*;/.test(line);

function attributesByFunction(module: string): Map<string, string> {
  const groups = new Map(
    Array.from(module.matchAll(/^ *attributes (#\d+) = \{ (.*) \}$/gm), ([, name, text]) => [name, text]),
  );
  const definitions = module.matchAll(/^ *define void @(\w+)\(\) ?(.*?) \{/gm);
  return new Map(Array.from(definitions, ([, name, text]) => [name, groups.get(text) ?? text]));
}

/** Reads what testgen printed, or a selected file. */
export function testsIn(mir: string): GeneratedTest[] {
  const [module, ...documents] = mir.replaceAll("\r\n", "\n").split(/^---\n/m);
  const attributes = attributesByFunction(module);
  return documents.flatMap((document) => {
    const [head, rest = ""] = document.split(/^body: *\|\n/m);
    const name = /^name: *(\w+)/.exec(head)?.[1];
    const entries = head.trimEnd().split(/\n(?! )/);
    const lines = rest
      .replace(/\s*^\.\.\.$[^]*/m, "")
      .split("\n")
      .map((line) => line.trimEnd());
    if (name === undefined) return [];
    const body = lines.filter((line) => !isCheck(line));
    const hasRegisters = body.some((line) => /%\d/.test(line));
    return {
      name,
      attributes: attributes.get(name) ?? "",
      comments: entries.filter((entry) => entry.startsWith("#")).map((entry) => entry.slice(2)),
      keys: entries.filter((entry) => KEPT_KEY.test(entry) || (entry.startsWith("noVRegs:") && !hasRegisters)),
      body,
      checks: lines.filter(isCheck),
    };
  });
}

/** Text that stands in a comment must be read by neither lit nor FileCheck. */
export function inert(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(
      /(RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|COM|CHECK[-\w{}]*):|END\./g,
      (word) => `${word.slice(0, -1)} ${word.at(-1)}`,
    );
}

/** The parts of a MIR file that belong to one function. */
export interface FunctionText {
  readonly name: string;
  /** The rest of the IR module, an entry for each global, attribute group and so on. Functions may share these. */
  readonly globals: readonly string[];
  /** Its IR. If it is empty, the file has no IR. */
  readonly definition: string;
  /** From `---` to `...`. */
  readonly document: string;
}

export const stubOf = (name: string, attributes: string): string =>
  `define void @${name}() ${attributes ? `${attributes} ` : ""}{ unreachable }`;

/** The name that an entry of an IR module defines or declares a function by. */
export const functionNameIn = (entry: string): string | undefined =>
  /^(?:define|declare)\b[^@]*@(?:"([^"]*)"|([-\w.$]+))/.exec(entry)?.slice(1).join("");

export function irOf(functions: readonly Omit<FunctionText, "document">[]): string {
  const names = new Set<string | undefined>(functions.map(({ name }) => name));
  const globals = new Set([...new Set(functions.map((each) => each.globals))].flat());
  const entries = [...globals].filter((entry) => !names.has(functionNameIn(entry)));
  return [...entries, ...functions.map(({ definition }) => definition)].map((entry) => entry && `${entry}\n`).join("");
}

export function fileOf(functions: readonly FunctionText[]): string {
  const ir = irOf(functions).replace(/^(?=.)/gm, "  ");
  const documents = functions.map(({ document }) => document).join("");
  return ir || !documents ? `--- |\n${ir}...\n${documents}` : documents;
}

/** With no check lines. */
export function textOf({ name, attributes, keys: [nameKey, ...keys], comments, body }: GeneratedTest): FunctionText {
  const remarks = comments.map((comment) => `# ${inert(comment)}`);
  const document = ["---", nameKey, ...remarks, ...keys, "body:             |", ...body, "...\n"].join("\n");
  return { name, globals: [], definition: stubOf(name, attributes), document };
}

export const mirOf = (tests: readonly GeneratedTest[]): string => fileOf(tests.map(textOf));

/** The selector adds and removes these as it sees fit. */
export const isIncidental = (opcode: string): boolean => ["COPY", "IMPLICIT_DEF", "PATCHABLE_RET"].includes(opcode);

/** The lines may be check lines. */
export function opcodesIn(lines: readonly string[]): string[] {
  const instructions = lines.map((line) => line.replace(/^\s*(; *[-\w]+: +)?(.*? = )?/, ""));
  return instructions.flatMap((text) => /^(?:[a-z-]+ )*([a-z\d]*[A-Z]\w*)(?: |$)/.exec(text)?.[1] ?? []);
}
