// Finds what fails in a file of the user's, or in a test from an earlier run.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { MIR_ON_STDIN, withoutOptions } from "../../llc/arguments.ts";
import { examineBatch, type Tally } from "./campaign.ts";
import type { Examiner, Outcome } from "./examiner.ts";
import { CORE_PASSES, type Pipeline, pipelinesOf } from "./pipelines.ts";
import { type Sample, samplesInIr, samplesInMir } from "./sample.ts";
import type { Failure } from "./symptom.ts";

/** These choose files, output or where to stop, which is for the fuzzer to do. */
const OWN_OPTIONS =
  /^(o|x|filetype|mtriple|march|global-isel|verify-machineinstrs|simplify-mir|(start|stop)-.*|debug(-only)?|print-.*|pass-remarks.*)$/;
const SEPARATE_VALUE =
  /(?<=\s--?(?:o|x|mtriple|march|mcpu|mattr|run-pass|target-abi|global-isel-abort|(?:start|stop)-\w+)) +(?=\S)/g;

/** The options of each call of llc in its RUN lines, but for those of another architecture. */
function runLineOptions({ text }: SourceFile, architecture: string): string[][] {
  const commands = Array.from(text.matchAll(/\bRUN:(.*)/g), ([, command]) => `${command.trimEnd()}\n`).join("");
  return Array.from(commands.replaceAll("\\\n", "").matchAll(/(?<![\w=-])llc( [^|\n]*)/g)).flatMap(([, call]) => {
    const words = call.replace(SEPARATE_VALUE, "=").replace(/['"]/g, "").split(/\s+/);
    const own = words.map((word) => /^--?mtriple=([^-]+)/.exec(word)?.[1]).find(Boolean) ?? architecture;
    const options = words.filter((word) => /^-[^%]+$/.test(word) && !OWN_OPTIONS.test(/[^-=][^=]*/.exec(word)![0]));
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

export interface GivenFile {
  readonly file: SourceFile;
  readonly architecture: string;
  /** `-mtriple`, and the arguments after `--`, which override those of a RUN line. */
  readonly args: readonly string[];
  readonly examiner: Examiner;
  readonly tally: Tally;
}

async function samplesIn({ file, examiner }: GivenFile, args: readonly string[]): Promise<Sample[]> {
  const llc = examiner.llc.with({ inputName: file.name, timeout: undefined });
  const isMir = file.name.endsWith(".mir") || /^---/m.test(file.text);
  if (!isMir && llc.options.program === "builtin") throw new InputError("the built-in llc compiles no IR");
  const reading = isMir
    ? ["-run-pass=none", ...MIR_ON_STDIN]
    : ["-global-isel", "-stop-before=irtranslator", ...MIR_ON_STDIN.with(1, "ir")];
  const run = await llc.run([...args, "-simplify-mir", ...reading], file.text);
  if (run.failure) throw llc.error(`llc ${run.failure} on '${file.name}', before any pass of GlobalISel`, run);
  const samples = isMir ? samplesInMir(run.stdout) : samplesInIr(file.text);
  if (samples.length === 0) throw new InputError(`'${file.name}' has no function to compile`);
  return samples;
}

/** As its RUN lines compile it, or else by the whole pipeline and by the core passes alone. */
async function pipelinesFor({
  file,
  architecture,
  args,
  examiner,
}: GivenFile): Promise<[Pipeline, isChosen: boolean][]> {
  const named = new RegExp(
    `^(${args.map((arg) => /^--?(O|[\w-]+)/.exec(arg)?.[1].replace(/^O$/, "O\\d")).join("|")})$`,
  );
  const isOverridden = (option: string): boolean => named.test(/[^-=][^=]*/.exec(option)![0]);
  const lines = runLineOptions(file, architecture).map((own) => [
    ...args,
    ...own.filter((each) => !isOverridden(each)),
  ]);
  const all: [Pipeline, boolean][] = [];
  for (const options of lines.length > 0 ? lines : [args]) {
    const isChosen = withoutOptions(options, /^run-pass$/).length < options.length;
    const pipelines = await pipelinesOf(examiner.llc, options);
    const bare = isChosen ? [] : [{ ...pipelines[0], passes: CORE_PASSES }];
    all.push(...[...pipelines, ...bare].map((pipeline): [Pipeline, boolean] => [pipeline, isChosen]));
  }
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

/** The first failure of each function, and the passes that gave up. */
export async function failuresIn(given: GivenFile): Promise<{ failures: Failure[]; gaveUp: string[] }> {
  const { examiner, tally } = given;
  const [failures, gaveUp] = [new Map<string, Failure>(), new Set<string>()];
  function note(outcomes: readonly Outcome[]): void {
    for (const outcome of outcomes) {
      if (outcome.kind === "failed") failures.set(outcome.failure.sample.name, outcome.failure);
      if (outcome.kind === "given up") gaveUp.add(outcome.pass);
    }
  }
  for (const [{ args, passes }, isChosen] of await pipelinesFor(given)) {
    const all = await samplesIn(given, args);
    const left = (): Sample[] => all.filter(({ name }) => !failures.has(name));
    const passesOf = (sample: Sample): string => (isChosen ? passes : startingAt(sample, passes)).join();
    for (const list of new Set(all.map(passesOf).filter(Boolean))) {
      const samples = left().filter((sample) => passesOf(sample) === list);
      note(await examineBatch(examiner, { samples, pipeline: { args, passes: list.split(",") } }, tally));
    }
  }
  return { failures: [...failures.values()], gaveUp: [...gaveUp] };
}
