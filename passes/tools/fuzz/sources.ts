// Draws batches of functions from the generators.

import type { Dice } from "../../generate/dice.ts";
import { type RandomMachine, randomFunction } from "../../generate/function.ts";
import { gridFunctions } from "../../generate/grid.ts";
import { IR_GLOBALS, randomIrFunction } from "../../generate/ir-function.ts";
import { ALL_IR_OPERATIONS, operationFunction } from "../../generate/ir-operations.ts";
import { stubOf } from "../../llc/generated-tests.ts";
import type { Aims } from "./aim.ts";
import type { Batch } from "./batch.ts";
import type { Pipeline } from "./pipelines.ts";
import { mirIn, type Sample } from "./sample.ts";

export interface SourceSettings {
  readonly dice: Dice;
  /** The first is the most used. */
  readonly pipelines: readonly Pipeline[];
  /** Without it there is only IR. */
  readonly machine: RandomMachine | undefined;
  readonly aims: Aims | undefined;
  readonly compilesIr: boolean;
  /** The user has named no processor or feature, so those that rules need are tried. */
  readonly variesFeatures: boolean;
  /** In percent. */
  readonly chanceOf: (sample: Sample) => number;
}

interface Source {
  readonly draw: (name: string, attributes: string) => Sample | undefined;
  /** A rule's test is legal MIR, which the passes before the legalizer never see. */
  readonly isLegal?: boolean;
}

const GLOBALS = IR_GLOBALS.trimEnd().split("\n");
/** How many functions are drawn, at most, for one that is taken. */
const DRAWS = 20;

export class Sources {
  readonly #settings: SourceSettings;
  /** One that is listed twice comes twice as often. */
  readonly #sources: readonly Source[];
  readonly #attributes = new Set<string>();
  #functions = 0;
  #batches = 0;

  constructor(settings: SourceSettings) {
    const { dice, machine, aims, compilesIr, variesFeatures } = (this.#settings = settings);
    const mir = (name: string, attributes: string, document: string): Sample => ({
      name,
      globals: [],
      definition: stubOf(name, attributes),
      mir: mirIn(document),
    });
    const ir = (name: string, attributes: string, text: string): Sample => ({
      name,
      globals: GLOBALS,
      definition: text
        .trimEnd()
        .replace(/@\w+(\(.*)\{\n/, (_, rest) => `@${name}${rest}${attributes && `${attributes} `}{\n`),
    });
    const vectors = (): { vectors: boolean } => ({ vectors: dice.chance(60) });
    const grid = machine ? gridFunctions(machine) : [];

    const aimed: Source = {
      isLegal: true,
      draw: (name) => {
        const aim = aims!.next();
        if (!aim) return undefined;
        const attributes = variesFeatures ? aim.attributes : "";
        this.#attributes.add(attributes);
        return mir(name, attributes, randomFunction(dice.next(), machine!, { around: aim.write }));
      },
    };
    const chains: Source = {
      draw: (name, attributes) => mir(name, attributes, randomFunction(dice.next(), machine!, vectors())),
    };
    const single: Source = { draw: (name, attributes) => mir(name, attributes, dice.pick(grid)) };
    const trees: Source = {
      draw(name, attributes) {
        const isSingle = dice.chance(25);
        const text = isSingle
          ? operationFunction(dice.pick(ALL_IR_OPERATIONS), name)
          : randomIrFunction(dice.next(), vectors());
        return ir(name, attributes, text);
      },
    };
    this.#sources = [
      ...(aims ? [aimed] : []),
      ...(machine ? [chains, single, chains] : []),
      ...(compilesIr ? [trees, trees] : []),
    ];
  }

  #take({ draw }: Source, attributes: string): Sample | undefined {
    const { dice, chanceOf } = this.#settings;
    const name = `f${this.#functions++}`;
    for (let left = DRAWS; left > 0; left--) {
      const sample = draw(name, attributes);
      if (!sample || dice.chance(chanceOf(sample))) return sample;
    }
    return undefined;
  }

  /** From each source in turn. It may fall short of `size`. */
  batch(size: number): Batch {
    const { dice, pipelines } = this.#settings;
    const source = this.#sources[this.#batches++ % this.#sources.length];
    const attributes = this.#attributes.size > 0 && dice.chance(50) ? dice.pick([...this.#attributes]) : "";
    const { args, passes } = dice.chance(75) ? pipelines[0] : dice.pick(pipelines.slice(-1));
    return {
      samples: Array.from({ length: size }, () => this.#take(source, attributes) ?? []).flat(),
      pipeline: { args, passes: source.isLegal ? passes.slice(Math.max(passes.indexOf("legalizer"), 0)) : passes },
    };
  }
}
