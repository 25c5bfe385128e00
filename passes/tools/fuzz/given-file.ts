// Finds what fails in a file of the user's, or in a test from an earlier run.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { IR_ON_STDIN, MIR_ON_STDIN, withJoinedValues } from "../../llc/arguments.ts";
import { examineBatch } from "./batch.ts";
import type { Examiner, Outcome } from "./examiner.ts";
import { CORE_PASSES, type Pipeline, pipelinesOf } from "./pipelines.ts";
import { type Sample, samplesInIr, samplesInMir } from "./sample.ts";
import type { Failure } from "./symptom.ts";

/** These choose files, output or where to stop, which is for the fuzzer to do. */
const OWN_OPTIONS =
  /^(o|x|filetype|mtriple|march|global-isel|verify-machineinstrs|simplify-mir|(start|stop)-.*|debug(-only)?|print-.*|pass-remarks.*)$/;

const FELL_BACK = "gave up, which is no fault; to reduce that, add '-- -global-isel-abort=1'";

const nameOf = (option: string): string => /^-*(O(?=\d)|[^=]*)/.exec(option)![1];

/** The options of each call of llc in its RUN lines, but for those of another architecture. */
function runLineOptions({ text }: SourceFile, architecture: string): string[][] {
  const commands = Array.from(text.matchAll(/\bRUN:(.*)/g), ([, command]) => `${command.trimEnd()}\n`).join("");
  return Array.from(commands.replaceAll("\\\n", "").matchAll(/(?<![\w=-])llc( [^|\n]*)/g)).flatMap(([, call]) => {
    const words = withJoinedValues(call.replace(/['"]/g, "").split(/\s+/));
    const own = words.map((word) => /^--?mtriple=([^-]+)/.exec(word)?.[1]).find(Boolean) ?? architecture;
    const options = words.filter((word) => /^-[^%]+$/.test(word) && !OWN_OPTIONS.test(nameOf(word)));
    return own === architecture ? [options] : [];
  });
}

/** MIR that says it is legalized, or has its banks, starts after that pass. */
function startingAt({ mir }: Sample, passes: readonly string[]): readonly string[] {
  const has = (property: string): boolean =>
    mir?.keys.some((key) => new RegExp(`^${property}: +true`).test(key)) ?? false;
  if (has("selected")) return [];
  return passes.slice(
    passes.indexOf(has("regBankSelected") ? "regbankselect" : has("legalized") ? "legalizer" : "") + 1,
  );
}

export interface Compiler {
  readonly architecture: string;
  /** `-mtriple`, and the arguments after `--`, which override those of a RUN line. */
  readonly args: readonly string[];
  readonly examiner: Examiner;
}

async function samplesIn(file: SourceFile, examiner: Examiner, args: readonly string[]): Promise<Sample[]> {
  const llc = examiner.llc.with({ inputName: file.name, timeout: undefined });
  if (file.text.startsWith("BC\ufffd")) throw new InputError(`'${file.name}' is bitcode; llvm-dis turns it into text`);
  const isMir = file.name.endsWith(".mir") || /^---/m.test(file.text);
  if (!isMir && llc.options.program === "builtin") throw new InputError("the built-in llc compiles no IR");
  const reading = isMir
    ? ["-run-pass=none", ...MIR_ON_STDIN]
    : ["-global-isel", "-stop-before=irtranslator", ...IR_ON_STDIN];
  const run = await llc.run([...args, "-simplify-mir", ...reading], `${file.text}\n`);
  if (run.failure) throw llc.error(`llc ${run.failure} on '${file.name}', before any pass of GlobalISel`, run);
  const samples = isMir ? samplesInMir(run.stdout) : samplesInIr(file.text);
  if (samples.length === 0) throw new InputError(`'${file.name}' has no function to compile`);
  return samples;
}

/** As its RUN lines compile it, or else by the whole pipeline and by the core passes alone. */
async function pipelinesFor(file: SourceFile, { architecture, args, examiner }: Compiler): Promise<Pipeline[]> {
  const overridden = args.map(nameOf);
  const withOwn = (own: readonly string[]): string[] => [
    ...args,
    ...own.filter((each) => !overridden.includes(nameOf(each))),
  ];
  const calls = runLineOptions(file, architecture).map(withOwn);
  const all: Pipeline[] = [];
  for (const options of calls.length > 0 ? calls : [args]) {
    const pipelines = await pipelinesOf(examiner.llc, options);
    all.push(...pipelines, ...(pipelines[0].isChosen ? [] : [{ ...pipelines[0], passes: CORE_PASSES }]));
  }
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

/** The first failure of each function, and notes on those that llc gave up on. */
export async function failuresIn(
  file: SourceFile,
  compiler: Compiler,
): Promise<{ failures: Failure[]; notes: string[] }> {
  const { examiner } = compiler;
  const [failures, notes] = [new Map<string, Failure>(), new Set<string>()];
  function note(outcomes: readonly Outcome[]): void {
    for (const outcome of outcomes) {
      if (outcome.kind === "failed") failures.set(outcome.failure.sample.name, outcome.failure);
      if (outcome.kind === "given up") notes.add(outcome.reason ?? `${outcome.pass} ${FELL_BACK}`);
    }
  }
  for (const { args, passes, isChosen } of await pipelinesFor(file, compiler)) {
    const all = await samplesIn(file, examiner, args);
    const left = (): Sample[] => all.filter(({ name }) => !failures.has(name));
    const passesOf = (sample: Sample): string => (isChosen ? passes : startingAt(sample, passes)).join();
    for (const list of new Set(all.map(passesOf).filter(Boolean))) {
      const samples = left().filter((sample) => passesOf(sample) === list);
      note(await examineBatch(examiner, { samples, pipeline: { args, passes: list.split(",") } }));
    }
  }
  return { failures: [...failures.values()], notes: [...notes] };
}
