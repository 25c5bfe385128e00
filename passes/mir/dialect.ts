// Which release's MIR a module is written in. MIR states no version, so its spellings have to tell.
import {
  keyVaries,
  NEWEST_RELEASE,
  OLDEST_RELEASE,
  type Release,
  type ReleaseTrait,
  releaseHas,
  releaseHasKey,
} from "../target/releases.ts";
import type { Target } from "../target/target.ts";

type Test = (release: Release) => boolean;

const KNOWN = Array.from({ length: NEWEST_RELEASE - OLDEST_RELEASE + 1 }, (_, index) => OLDEST_RELEASE + index);

/** It is the target's release for as long as that could have read the input, and otherwise the nearest that could. */
export class Dialect {
  readonly #target: Target;
  /** Those that read every spelling so far, the nearest to the target's first. */
  #readers: readonly Release[];
  /** Those that could have printed every function so far. */
  #writers: readonly Release[];
  #release: Release;
  #hasFunctions = false;

  constructor(target: Target) {
    const { release } = target;
    this.#target = target;
    this.#readers = [...new Set([release, ...KNOWN])].sort((a, b) => Math.abs(a - release) - Math.abs(b - release));
    this.#writers = this.#readers;
    this.#release = release;
  }

  get release(): Release {
    return this.#release;
  }

  has(trait: ReleaseTrait): boolean {
    return releaseHas(this.release, trait);
  }

  hasKey(key: string): boolean {
    return releaseHasKey(this.release, key);
  }

  /** Whether the input is, in full, what the release's llc printed. */
  get isLlcOutput(): boolean {
    return this.#hasFunctions && this.#writers.includes(this.release);
  }

  /** The input has a spelling that needs the trait, or with `false` one that needs its absence. */
  saw(trait: ReleaseTrait, isPresent: boolean = true): void {
    this.#narrow((release) => releaseHas(release, trait) === isPresent);
  }

  sawKey(key: string): void {
    if (keyVaries(key)) this.#narrow((release) => releaseHasKey(release, key));
  }

  /** Only the releases that pass could have printed a function just as it stands. A missing key says no more than that. */
  sawFunction(couldHavePrinted: Test): void {
    this.#hasFunctions = true;
    if (this.#writers.every(couldHavePrinted)) return;
    this.#writers = this.#writers.filter(couldHavePrinted);
    this.#choose();
  }

  /** A fork may mix the spellings of several releases. The first ones then decide. */
  #narrow(reads: Test): void {
    if (this.#readers.every(reads) || !this.#readers.some(reads)) return;
    this.#readers = this.#readers.filter(reads);
    this.#choose();
  }

  #choose(): void {
    const { release, isBuiltIn, source } = this.#target;
    const isStated = !isBuiltIn || source.llvmVersion !== undefined;
    const writers = this.#writers.filter((each) => this.#readers.includes(each));
    const fitting = writers.length > 0 ? writers : this.#readers;
    this.#release = (isStated ? this.#readers : fitting).includes(release) ? release : fitting[0];
  }
}
