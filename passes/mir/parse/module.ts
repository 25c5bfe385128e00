// A MIR file. It is read in two steps, since its IR module may name the target that the rest needs.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import type { Target } from "../../target/target.ts";
import { withNoteOnRelease } from "../../target/unknown-release.ts";
import type { MachineFunction } from "../function.ts";
import type { TargetConventions } from "../hooks.ts";
import { DataLayout, layoutAdvice } from "../ir/data-layout.ts";
import { EmbeddedModule } from "../ir/embedded.ts";
import { type ModuleSyntax, readModuleSyntax } from "../ir/syntax.ts";
import { normalizeTriple } from "../ir/triple.ts";
import { MachineModule } from "../module.ts";
import { readDocuments, type YamlNode } from "../yaml/read.ts";
import { type FunctionSettings, parseFunction } from "./function.ts";

export interface ReadSettings extends FunctionSettings {
  /** `-mtriple`, which replaces the module's. */
  readonly triple?: string;
  /** `-target-abi`. */
  readonly abi?: string;
  /** For every function: `target-cpu`, `target-features` and the like. */
  readonly attributes?: ReadonlyMap<string, string>;
  /** Called for each function, before the next is read. */
  readonly onFunction?: (fn: MachineFunction) => void;
}

export class MirFile {
  /** The IR module's own, if it has one. */
  readonly triple: string | undefined;
  readonly #file: SourceFile;
  readonly #syntax: ModuleSyntax;
  readonly #hasIr: boolean;
  readonly #documents: Iterable<YamlNode>;

  constructor(file: SourceFile) {
    this.#file = file;
    const documents = readDocuments(file);
    const first = documents.next().value;
    const ir = first?.kind === "scalar" && first.style === "literal" ? first : undefined;
    this.#hasIr = ir !== undefined;
    this.#documents = first && !ir ? startingWith(first, documents) : documents;
    this.#syntax = readModuleSyntax(file, ir?.text ?? "", ir?.start ?? file.text.length);
    this.triple = this.#syntax.header.get("triple") || undefined;
  }

  /** The intrinsics that its instructions seem to name, so that they can be loaded before `read`. */
  *intrinsicNames(): Generator<string> {
    for (const [, name] of this.#file.text.matchAll(/^[^#;\n]*?\bintrinsic *\( *@"?([\w.]+)/gm)) yield name;
  }

  /** May be called once. `conventions` is the target's part of that name. */
  read(target: Target, conventions: TargetConventions = {}, settings: ReadSettings = {}): MachineModule {
    const { abi = "", attributes = new Map<string, string>(), onFunction } = settings;
    const layout = conventions.dataLayout?.(target.triple, abi, attributes.get("target-cpu") ?? "");
    const ir = new EmbeddedModule(this.#file, this.#syntax, {
      triple: settings.triple ? normalizeTriple(settings.triple) : (this.triple ?? ""),
      dataLayout: new DataLayout(
        layout ?? target.source.dataLayout ?? this.#syntax.header.get("datalayout") ?? "",
        target.assumedLayout,
      ),
      attributes,
    });
    const module = new MachineModule(target, conventions, ir);
    try {
      for (const node of this.#documents) {
        const fn = parseFunction(this.#file, node, module, this.#hasIr, settings);
        onFunction?.(fn);
      }
    } catch (error) {
      const [unknown] = module.unknownNames.keys();
      const mayBePointers =
        ir.dataLayout.isAssumed && error instanceof InputError && /\bp\d+\b|pointer/i.test(error.message);
      if (mayBePointers) throw error.withNote(layoutAdvice(ir.dataLayout));
      if (!unknown || !(error instanceof InputError)) throw withNoteOnRelease(error, target.release);
      throw error.withNote(`no release that mirlit knows has the ${unknown}, so this MIR may be of a later one`);
    }
    return module;
  }
}

function* startingWith<Item>(first: Item, rest: Iterable<Item>): Generator<Item> {
  yield first;
  yield* rest;
}
