// A triple and the user's settings to a target that passes can use.
import { InputError } from "../../support/diagnostics.ts";
import { type TargetSource, targetSettingsOf } from "../../support/target-settings.ts";
import type { Environment, Output, ToolContext } from "../../support/tool.ts";
import type { SelectorTarget } from "../instruction-select/target.ts";
import type { LoadedRules } from "../rules/rule.ts";
import type { Intrinsic, Table } from "../target/data.ts";
import { TargetDescription } from "../target/description.ts";
import { createSubtarget, type Subtarget, type SubtargetRequest } from "../target/subtarget.ts";
import { CacheSlot } from "./cache.ts";
import { importHooks } from "./hooks-module.ts";
import { areCurrent, haveSameContent, type Inputs } from "./inputs.ts";
import { descriptionIn, rulesIn } from "./layout.ts";
import { chooseSource, chooseTriple, locate, type TdLocation } from "./locate.ts";
import { loadPart } from "./parts.ts";
import type { TargetParts, TargetPlugin } from "./plugin.ts";

export interface TargetRequest {
  readonly plugins: readonly TargetPlugin[];
  /** From `-mtriple`, else from the module. */
  readonly triple?: string;
  /** `-march`, which replaces the triple's architecture. */
  readonly march?: string;
  /** From the command line. It is laid over the settings in the environment. */
  readonly source?: TargetSource;
  readonly env: Environment;
  /** A long import shows its progress here, if this is a terminal. */
  readonly progress?: Output;
  /** Told the files that the target is read from, or the one at fault. */
  readonly onInputs?: (paths: readonly string[]) => void;
  /** Told of the names in the hooks module that have no effect. */
  readonly warn?: ToolContext["warn"];
}

export interface LoadedTarget extends SelectorTarget<TargetParts> {
  /** Makes sure that the description has these intrinsics, if they exist. It starts without those of other targets. */
  loadIntrinsics(names: Iterable<string>): Promise<void>;
}

/** With a hooks module, these last for one call. */
interface Made {
  readonly subtargets: Map<string, Subtarget>;
  readonly parts: Map<string, Promise<unknown>>;
}

/** What this process has made of one .td file. */
interface Described extends Made {
  readonly description: TargetDescription;
  readonly inputs: Inputs;
  rules?: Promise<LoadedRules>;
}

const described = new Map<string, Promise<Described>>();

function remembered<T>(memory: Map<string, T>, key: readonly unknown[], make: () => T): T {
  const text = JSON.stringify(key);
  if (!memory.has(text)) memory.set(text, make());
  return memory.get(text) as T;
}

/** While no .td file changes, every call gives the same description and rules, and without hooks all the rest. */
export async function loadTarget(request: TargetRequest): Promise<LoadedTarget> {
  const { plugins } = request;
  const triple = chooseTriple(request.triple, request.march);
  const source = chooseSource(triple, targetSettingsOf(request.env), request.source);
  const plugin = plugins.find(({ architectures }) => architectures.test(triple.architecture));
  const location = locate(triple, source, plugin, plugins);
  request.onInputs?.([location.td, ...(source.hooks ? [source.hooks] : [])]);
  const isBuiltIn = !source.td && !source.llvmSrc;
  const loaded = await currentDescription(location, isBuiltIn, request).catch((error: unknown) => {
    if (error instanceof InputError && error.diagnostic.range) request.onInputs?.([error.diagnostic.range.file.name]);
    throw error;
  });
  request.onInputs?.(loaded.inputs.files.map(({ path }) => path));
  const { description } = loaded;
  const hooks = source.hooks ? await importHooks(source.hooks) : undefined;
  const made: Made = hooks ? { subtargets: new Map(), parts: new Map() } : loaded;
  if (hooks && request.warn) {
    const { ignoredNames } = await import("./hook-checks/check.ts");
    for (const warning of ignoredNames(hooks, description)) request.warn(warning);
  }

  const part = <Part extends keyof TargetParts>(name: Part): Promise<TargetParts[Part] | undefined> =>
    remembered(made.parts, [plugin?.name, name], () => loadPart(name, plugin, hooks)) as Promise<
      TargetParts[Part] | undefined
    >;
  const subtargets = await part("subtargets");
  let last: (SubtargetRequest & { readonly subtarget: Subtarget }) | undefined;
  return {
    name: plugin?.name ?? description.name,
    triple,
    isBuiltIn,
    source,
    description,
    rules: () =>
      (loaded.rules ??= loadRules(location, loaded, request).catch((error: unknown) => {
        loaded.rules = undefined;
        throw error;
      })),
    async loadIntrinsics(names) {
      const { intrinsicsTd: td, includeDirs } = location;
      if (td === undefined || [...names].every((name) => description.intrinsic(name))) return;
      description.allIntrinsics = await loadAllIntrinsics({ td, includeDirs }, request);
    },
    subtarget(wanted = {}) {
      // The functions of a file mostly ask for the same.
      if (!last || last.cpu !== wanted.cpu || last.tuneCpu !== wanted.tuneCpu || last.features !== wanted.features) {
        const { cpu, tuneCpu, features } = wanted;
        const key = [triple.text, cpu || "", tuneCpu || "", features || ""];
        const subtarget = remembered(made.subtargets, key, () =>
          createSubtarget(description.data, triple, wanted, subtargets),
        );
        last = { cpu, tuneCpu, features, subtarget };
      }
      return last.subtarget;
    },
    part,
  };
}

/** The package's own .td files change as rarely as its code, so a process looks at them once. */
function currentDescription(location: TdLocation, isBuiltIn: boolean, request: TargetRequest): Promise<Described> {
  const key = JSON.stringify(location);
  const load = (): Promise<Described> => loadDescription(location, request);
  // Chained, so that calls which overlap import once.
  const current =
    described.get(key)?.then((last) => (isBuiltIn || areCurrent(last.inputs) ? last : load()), load) ?? load();
  described.set(key, current);
  return current;
}

async function loadDescription(location: TdLocation, { env, progress }: TargetRequest): Promise<Described> {
  const { inputs, contents } = await new CacheSlot(env, location, "description").load(async () =>
    (await import("./cold-import.ts")).importDescription(location, progress),
  );
  return {
    description: new TargetDescription(descriptionIn(contents)),
    inputs,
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
  loaded: Described,
  { env, progress }: TargetRequest,
): Promise<LoadedRules> {
  const { contents } = await new CacheSlot(env, location, "rules").load(
    async () => (await import("./cold-import.ts")).importRulesOf(location, loaded, progress),
    (inputs) => haveSameContent(inputs, loaded.inputs),
  );
  return rulesIn(contents);
}
