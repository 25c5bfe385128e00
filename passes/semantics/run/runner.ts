// Compares generic functions with their selected versions, by compiling and running those.
import { chunks } from "../../../support/chunks.ts";
import { getOrAdd } from "../../../support/maps.ts";
import { memoized } from "../../../support/memoized.ts";
import type { Llc } from "../../llc/llc.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Subtarget } from "../../target/subtarget.ts";
import { showInput } from "../explain.ts";
import { NoMeaningError, type TargetSemantics } from "../hooks.ts";
import { hintsOf, joinHints } from "../inputs/hints.ts";
import type { Program } from "../machine/program.ts";
import { World } from "../machine/world.ts";
import type { Effort } from "../search.ts";
import { translate } from "../translate.ts";
import type { Verdict } from "../verdict.ts";

import { heapFor } from "./address-space.ts";
import { assemblyOf, type Compiled, compile } from "./compile.ts";
import { type Emulator, findEmulator } from "./emulator.ts";
import { Executor } from "./executor.ts";
import { type Harness, NotRunError, type TargetRunning } from "./hooks.ts";
import { defineInputs } from "./implicit-inputs.ts";
import type { Subject } from "./job.ts";
import { Judge } from "./judge.ts";
import { assembleLoop, type Loop, loopAssembly } from "./loop.ts";
import { type Objects, placeObjects } from "./objects.ts";
import { type Plan, planProbes } from "./probes.ts";
import { Reference } from "./reference.ts";
import { RegisterMap } from "./register-map.ts";
import { probeLabel, type Standalone, standalone } from "./standalone.ts";

export interface RunSettings {
  /** LLVM's own, to assemble the code. */
  readonly llc: Llc;
  /** `--emulator` */
  readonly emulator: readonly string[] | undefined;
  readonly signal: AbortSignal;
  readonly effort: Effort;
  readonly semantics: TargetSemantics;
  readonly running: TargetRunning;
}

export interface Versions {
  readonly before: MachineFunction;
  readonly after: MachineFunction;
}

/** What the functions of one subtarget run on. */
interface Setup {
  readonly harness: Harness;
  readonly map: RegisterMap;
  readonly loop: Loop;
  readonly emulator: Emulator;
  readonly cpu: string | undefined;
}

interface Prepared extends Versions {
  readonly setup: Setup;
  readonly program: Program;
  readonly plan: Plan;
  readonly objects: Objects;
  readonly code: Standalone;
}

/** How many inputs are held in memory at once. */
const INPUTS_AT_ONCE = 16_384;

/** Loops and emulators last as long as the process, since each test of a suite asks for the same ones. */
const LOOPS = new Map<string, Promise<Loop>>();
const EMULATORS = new Map<string, Promise<Emulator>>();

function kept<Value>(
  cache: Map<string, Promise<Value>>,
  key: readonly unknown[],
  make: () => Promise<Value>,
): Promise<Value> {
  const text = JSON.stringify(key);
  return getOrAdd(cache, text, () => make().catch((error) => (cache.delete(text), Promise.reject(error))));
}

async function setUp(fn: MachineFunction, { llc, emulator: given, running }: RunSettings): Promise<Setup> {
  const { subtarget } = fn;
  if (!running.harness)
    throw new NotRunError(`to run ${subtarget.triple.architecture} code, a hooks module must export 'running'`);
  const harness = running.harness(subtarget);
  if (!harness) throw new NotRunError(`the target has no loop for ${subtarget.triple.text} with its features`);
  const { architecture, triple, features } = harness;
  const { program, env } = llc.options;
  const emulator = await kept(EMULATORS, [architecture, given, env.PATH], () =>
    findEmulator(architecture, given, llc.options),
  );
  const { cpu, lacks } = (emulator.command.length > 0 && running.processor?.(subtarget, emulator.qemu)) || {};
  if (lacks) throw new NotRunError(`${nameOf(emulator)} ${lacks}`);
  const map = new RegisterMap(harness, fn);
  const key = [program, triple, features, loopAssembly(harness, map)];
  return { harness, map, emulator, cpu, loop: await kept(LOOPS, key, () => assembleLoop(llc, harness, map, running)) };
}

const nameOf = ({ qemu }: Emulator): string => (qemu ? `qemu ${Math.floor(qemu / 100)}.${qemu % 100}` : "the emulator");

function meaningOf({ before, after }: Versions, { semantics, running }: RunSettings): Program {
  defineInputs(before, after);
  const world = new World({ avoidsSubnormals: running.flushesSubnormals?.(after) === true });
  const program = translate(before, "before", semantics, world);
  world.shareEscaped(program);
  const isLowered =
    !after.properties.has("isSSA") || after.frame.info.isCalleeSavedInfoValid || after.frame.info.stackSize > 0;
  if (isLowered) throw new NotRunError("its registers are already allocated");
  if (program.blocks.some(({ steps }) => steps.some(({ site }) => site.opcode === "G_DEBUGTRAP")))
    throw new NotRunError("its G_DEBUGTRAP would end the program");
  return program;
}

function prepare(
  versions: Versions,
  program: Program,
  setup: Setup,
  name: string,
  { semantics }: RunSettings,
): Prepared {
  const { after } = versions;
  for (const step of program.blocks.flatMap(({ steps }) => steps))
    if (step.kind === "read" || step.kind === "write") setup.map.slicesOf(step.place);
  const [plan, objects] = [
    planProbes(program, after, semantics, setup.map),
    placeObjects(program, after, heapFor(setup.loop.kind.wordBytes)),
  ];
  return {
    ...versions,
    setup,
    program,
    plan,
    objects,
    code: standalone(after, name, plan.probes, objects, setup.harness),
  };
}

function subjectOf({ setup, plan, code }: Prepared, { symbols }: Compiled, { layout, regions }: Reference): Subject {
  const labels = plan.probes.map((probe, at) => ({
    probe,
    address: symbols.get(probeLabel(code.name, at)) ?? Infinity,
  }));
  labels.sort((a, b) => a.address - b.address);
  return {
    kind: setup.loop.kind,
    entry: symbols.get(code.name)!,
    pushedBytes: setup.harness.pushedBytes ?? 0,
    map: setup.map,
    layout,
    regions,
    probeAt: (pc) => labels.findLast(({ address }) => address < pc)?.probe,
  };
}

async function verdictOn(
  prepared: Prepared,
  compiled: Compiled,
  executor: Executor,
  settings: RunSettings,
): Promise<Verdict> {
  const { before, after, program, plan, objects, setup } = prepared;
  const { name } = before;
  const reference = new Reference(program, plan, objects);
  const judge = new Judge(subjectOf(prepared, compiled, reference), executor, reference);
  const draw = () => reference.draw(settings.effort, joinHints(hintsOf(before), hintsOf(after)));
  const trials = draw();
  if (trials.length === 0) throw new NotRunError(reference.doubt ?? reference.obstacle);
  let found = await judge.firstFailure(trials);
  if (found && program.leniencies.size > 0) {
    program.world.isLenient.value = 1n;
    found = await judge.firstFailure(draw());
    if (!found) throw new NotRunError(`results differ, but ${[...program.leniencies][0]}`);
  }
  if (!found) {
    const doubt = compiled.invalidity ?? reference.doubt ?? program.blindSpot;
    if (doubt) throw new NotRunError(doubt);
    return { kind: "SAME", name, detail: `run on ${trials.length} inputs` };
  }
  const fault = settings.running.distrust?.(after, setup.emulator.qemu);
  if (fault) throw new NotRunError(`results differ, but ${fault}`);

  const { input, what, expected, actual } = await judge.shrink(found);
  const shown = showInput(input, reference.layout, "all other registers and bits");
  const assembly = await assemblyOf(settings.llc, setup.harness.triple, prepared.code, plan.probes);
  const detail = `${shown}, ${what} is ${expected} before and ${actual} after`;
  return {
    kind: "DIFFERENT",
    name,
    detail,
    witness: { input: shown.replace(/^with /, ""), what, expected, actual, assembly },
  };
}

function unknownFor({ before: { name } }: Versions, error: unknown): Verdict {
  if (error instanceof NotRunError || error instanceof NoMeaningError)
    return { kind: "UNKNOWN", name, detail: error.message };
  throw error;
}

async function runPrepared(all: readonly Prepared[], settings: RunSettings): Promise<Verdict[]> {
  const { llc, signal, running, effort } = settings;
  const results = await compile(
    llc,
    all[0].setup.harness.triple,
    all.map(({ code }) => code),
    running,
  );
  const executors = memoized((code: Buffer) =>
    memoized((loop: Loop) =>
      memoized((cpu: string | undefined) => {
        const env = { ...llc.options.env, ...(cpu && { QEMU_CPU: cpu }) };
        return new Executor(loop, code, { command: all[0].setup.emulator.command, env, signal });
      }),
    ),
  );
  async function check(each: Prepared): Promise<Verdict> {
    const compiled = results.get(each.code.name)!;
    if (typeof compiled === "string") throw new NotRunError(compiled);
    return verdictOn(each, compiled, executors(compiled.bytes)(each.setup.loop)(each.setup.cpu), settings);
  }
  const verdicts: Verdict[] = [];
  for (const some of chunks(all, Math.ceil(INPUTS_AT_ONCE / effort.inputs)))
    verdicts.push(...(await Promise.all(some.map((each) => check(each).catch((error) => unknownFor(each, error))))));
  return verdicts;
}

/** The functions are those of one module. Gives their verdicts in order. */
export async function runSelected(functions: readonly Versions[], settings: RunSettings): Promise<Verdict[]> {
  const setups = new Map<Subtarget, Promise<Setup>>();
  const outcomes: (Prepared | Verdict)[] = [];
  for (const [index, versions] of functions.entries()) {
    try {
      const program = meaningOf(versions, settings);
      const setup = await getOrAdd(setups, versions.after.subtarget, () => setUp(versions.after, settings));
      outcomes.push(prepare(versions, program, setup, `run${index}`, settings));
    } catch (error) {
      outcomes.push(unknownFor(versions, error));
    }
  }
  const prepared = outcomes.filter((each) => "code" in each);
  const verdicts = prepared.length > 0 ? await runPrepared(prepared, settings) : [];
  let next = 0;
  return outcomes.map((each) => ("code" in each ? verdicts[next++] : each));
}
