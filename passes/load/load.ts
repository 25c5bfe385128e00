// A triple and the user's settings to a target that passes can use.

import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { type TargetSource, targetSettingsOf } from "../../support/target-settings.ts";
import type { Environment, Output, ToolContext } from "../../support/tool.ts";
import type { SelectorTarget } from "../instruction-select/target.ts";
import { checkLayout } from "../mir/ir/data-layout.ts";
import type { TargetConditions } from "../rules/cxx/hooks.ts";
import type { LoadedRules } from "../rules/rule.ts";
import type { Intrinsic, Table } from "../target/data.ts";
import { TargetDescription } from "../target/description.ts";
import { isKnownRelease, type Release } from "../target/releases.ts";
import { type ConditionTest, createSubtarget, type Subtarget } from "../target/subtarget.ts";
import { describeUnknown, withNoteOnRelease } from "../target/unknown-release.ts";
import { CacheSlot, type Import } from "./cache.ts";
import { importHooks } from "./hooks-module.ts";
import { areCurrent, haveSameContent, type Inputs } from "./inputs.ts";
import { descriptionIn, rulesIn } from "./layout.ts";
import { chooseSource, chooseTriple, locate, type TdLocation } from "./locate.ts";
import { loadPart } from "./parts.ts";
import type { TargetParts, TargetPlugin } from "./plugin.ts";
import { releaseOfHeaders } from "./tree.ts";

export interface TargetRequest {
  readonly plugins: readonly TargetPlugin[];
  /** From `-mtriple`, else from the module. */
  readonly triple?: string;
  /** `-march`, which replaces the triple's architecture. */
  readonly march?: string;
  /** From the command line. It overrides the settings in the environment. */
  readonly source?: TargetSource;
  readonly env: Environment;
  /** A long import shows its progress here, if this is a terminal. */
  readonly progress?: Output;
  /** Called with the files that the target is read from, or with the one at fault. */
  readonly onInputs?: (paths: readonly string[]) => void;
  /** Called for what may make a result wrong, such as an unknown release, or a hook that has no effect. */
  readonly warn?: ToolContext["warn"];
}

export interface LoadedTarget extends SelectorTarget<TargetParts> {
  /** The description starts without other targets' intrinsics. This loads them if it lacks one of these names. */
  loadIntrinsics(names: Iterable<string>): Promise<void>;
}

/** Subtargets and parts that have been built. With a hooks module, they last for one call. */
interface Memory {
  readonly subtargets: Map<string, Subtarget>;
  readonly parts: Map<string, Promise<unknown>>;
}

/** What this process keeps of one .td file. */
interface LoadedTd extends Memory {
  readonly description: TargetDescription;
  readonly inputs: Inputs;
  rules?: Promise<LoadedRules>;
}

const loadedTds = new Map<string, Promise<LoadedTd>>();

function remembered<T>(memory: Map<string, T>, key: readonly unknown[], make: () => T): T {
  const text = JSON.stringify(key);
  if (!memory.has(text)) memory.set(text, make());
  return memory.get(text) as T;
}

/** Calls share one description and one set of rules until a .td file changes. */
export async function loadTarget(request: TargetRequest): Promise<LoadedTarget> {
  const { plugins } = request;
  const settings = targetSettingsOf(request.env);
  const configured = Object.keys(settings.byTriple ?? {});
  const triple = chooseTriple(
    request.triple || (configured.length === 1 && !request.march ? configured[0] : undefined),
    request.march,
  );
  const source = chooseSource(triple, settings, request.source);
  const plugin = plugins.find(({ architectures }) => architectures.test(triple.architecture));
  const location = locate(triple, source, plugin, plugins);
  request.onInputs?.([location.td, ...(source.hooks ? [source.hooks] : [])]);
  const isBuiltIn = !source.td && !source.llvmSrc;
  const release = source.llvmVersion ?? location.release;
  const noteRelease = (error: unknown): never => {
    const usesPrelude = !isBuiltIn && !source.llvmSrc && releaseOfHeaders(source.includeDirs ?? []) === undefined;
    throw withNoteOnRelease(usesPrelude ? withNoteOnPrelude(error) : error, release);
  };
  const loaded = await reportingInputs(currentDescription(location, isBuiltIn, request), request).catch(noteRelease);
  if (!isKnownRelease(release) && !location.tblgen) request.warn?.(unknownReleaseWarning(release));
  const { description } = loaded;
  const hooks = source.hooks ? await importHooks(source.hooks) : undefined;
  const memory: Memory = hooks ? { subtargets: new Map(), parts: new Map() } : loaded;
  if (hooks && request.warn) {
    const { ignoredNames } = await import("./hook-checks/check.ts");
    for (const warning of ignoredNames(hooks, description)) request.warn(warning);
  }

  const part = <Part extends keyof TargetParts>(name: Part): Promise<TargetParts[Part] | undefined> =>
    remembered(memory.parts, [plugin?.name, name], () => loadPart(name, plugin, hooks)) as Promise<
      TargetParts[Part] | undefined
    >;
  const subtargets = await part("subtargets");
  const needsConditions = description.data.hardwareModes.slice(1).some(({ features }) => features === "");
  const evaluate = needsConditions ? await conditionTest(description, await part("conditions")) : undefined;
  if (source.dataLayout) checkLayout(source.dataLayout);
  const statesLayout =
    source.dataLayout !== undefined ||
    plugin?.parts.conventions !== undefined ||
    (await part("conventions"))?.dataLayout !== undefined;
  const assumedLayout = statesLayout
    ? undefined
    : await (await import("./data-layout.ts")).assumedLayoutOf(location.td, description, () =>
        currentRules(location, loaded, request).catch(noteRelease),
      );
  let hasWarned = false;
  return {
    assumedLayout,
    name: plugin?.name ?? description.name,
    triple,
    isBuiltIn,
    release,
    source,
    description,
    async rules() {
      const rules = await currentRules(location, loaded, request).catch(noteRelease);
      const count = rules.discrepancies()?.length;
      if (count && !hasWarned) request.warn?.(discrepancyWarning(count));
      hasWarned = true;
      return rules;
    },
    async loadIntrinsics(names) {
      const { intrinsicsTd: td, includeDirs, release } = location;
      if (td === undefined || [...names].every((name) => description.intrinsic(name))) return;
      description.allIntrinsics = await loadAllIntrinsics({ td, includeDirs, release }, request);
    },
    subtarget(wanted = {}) {
      const key = [triple.text, wanted.cpu || "", wanted.tuneCpu || "", wanted.features || ""];
      return remembered(memory.subtargets, key, () =>
        createSubtarget(description.data, triple, wanted, subtargets, evaluate),
      );
    },
    part,
  };
}

/** The prelude has only what small targets need, so it is a likely cause of a name that is not defined. */
function withNoteOnPrelude(error: unknown): unknown {
  if (!(error instanceof InputError)) return error;
  const isLikely = /not (found|defined|exist)|couldn't find|could not find|unknown|undefined|does not have/i.test(
    error.message,
  );
  const note =
    "LLVM's headers were taken from mirlit's small prelude, which may lack this; -llvm-src=DIR or -I reads LLVM's own";
  return isLikely || error.diagnostic.range?.file.name.startsWith(packagePath("config")) ? error.withNote(note) : error;
}

function unknownReleaseWarning(release: Release): Diagnostic {
  const advice = "--tblgen=PATH holds its rules against your llvm-tblgen's";
  return { severity: "warning", message: `${describeUnknown(release)}, and reads it as the nearest; ${advice}` };
}

function discrepancyWarning(count: number): Diagnostic {
  const message = `mirlit lacks ${count} of llvm-tblgen's rules, or has them otherwise; 'mirlit rules --show=tblgen' lists them`;
  return { severity: "warning", message };
}

async function conditionTest(description: TargetDescription, conditions?: TargetConditions): Promise<ConditionTest> {
  const { CxxEvaluator } = await import("../rules/cxx/evaluator.ts");
  let evaluator: InstanceType<typeof CxxEvaluator> | undefined;
  return (code, subtarget) => {
    const outcome = (evaluator ??= new CxxEvaluator(description.data.features, conditions)).condition(code, {
      subtarget,
    });
    return outcome.known ? outcome.value : outcome.reason;
  };
}

async function reportingInputs(loading: Promise<LoadedTd>, { onInputs }: TargetRequest): Promise<LoadedTd> {
  try {
    const loaded = await loading;
    onInputs?.(loaded.inputs.files.map(({ path }) => path));
    return loaded;
  } catch (error) {
    if (error instanceof InputError && error.diagnostic.range) onInputs?.([error.diagnostic.range.file.name]);
    throw error;
  }
}

/** A failed import is tried again by the next call. */
function currentRules(location: TdLocation, loaded: LoadedTd, request: TargetRequest): Promise<LoadedRules> {
  return (loaded.rules ??= loadRules(location, loaded, request).catch((error: unknown) => {
    loaded.rules = undefined;
    throw error;
  }));
}

/** The package's own .td files change as rarely as its code, so a process looks at them once. */
function currentDescription(location: TdLocation, isBuiltIn: boolean, request: TargetRequest): Promise<LoadedTd> {
  const key = JSON.stringify(location);
  const load = (): Promise<LoadedTd> => loadDescription(location, request);
  // Chained, so that calls which overlap import once.
  const current =
    loadedTds.get(key)?.then((last) => (isBuiltIn || areCurrent(last.inputs) ? last : load()), load) ?? load();
  loadedTds.set(key, current);
  return current;
}

async function loadDescription(location: TdLocation, { env, progress }: TargetRequest): Promise<LoadedTd> {
  const slot = new CacheSlot(env, location, "description");
  const cached = slot.current();
  const amended = cached ? undefined : await (await import("./reimport/amended.ts")).amendedImport(location, env);
  const { inputs, contents } =
    cached ??
    amended ??
    (await slot.load(async () => (await import("./cold-import.ts")).importDescription(location, progress)));
  return {
    description: new TargetDescription(descriptionIn(contents)),
    inputs,
    rules: amended && Promise.resolve(amended.rules),
    subtargets: new Map(),
    parts: new Map(),
  };
}

async function loadAllIntrinsics(location: TdLocation, { env, progress }: TargetRequest): Promise<Table<Intrinsic>> {
  const { contents } = await new CacheSlot(env, location, "intrinsics").load(async () =>
    (await import("./cold-import.ts")).importIntrinsics(location, progress),
  );
  return contents as Table<Intrinsic>;
}

async function loadRules(
  location: TdLocation,
  loaded: LoadedTd,
  { env, progress }: TargetRequest,
): Promise<LoadedRules> {
  const storeProvenance = (provenance: Import): void =>
    void new CacheSlot(env, location, "provenance").store(provenance);
  const { contents } = await new CacheSlot(env, location, "rules").load(
    async () => (await import("./cold-import.ts")).importRulesOf(location, loaded, storeProvenance, progress),
    (inputs) => haveSameContent(inputs, loaded.inputs),
  );
  return rulesIn(contents);
}
