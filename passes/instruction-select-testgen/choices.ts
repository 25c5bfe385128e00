// The decisions that a rule leaves open. A test is built from the first option of each, unless the search says otherwise.

/** The part of a test that a choice changes. */
export type Aspect = "value" | "bank" | "memory" | "uses" | "flags" | "example" | "copy";

export interface Choice {
  /** Unique within a test, as in `the bank of operand 1`. It is lazy since most tests never need it. */
  readonly name: () => string;
  readonly aspect: Aspect;
  readonly count: number;
  readonly picked: number;
  readonly show: (option: number) => string;
}

/** The option taken, by the name of its choice. */
export type Picks = ReadonlyMap<string, number>;

/** The rule's checks leave a choice with no option. */
export class NoOption extends Error {}

export class Chooser {
  /** The choices made so far that had more than one option. */
  readonly choices: Choice[] = [];
  readonly #picks: Picks;

  constructor(picks: Picks) {
    this.#picks = picks;
  }

  pick<Option>(
    aspect: Aspect,
    name: () => string,
    options: readonly Option[],
    show: (option: Option) => string = String,
    usual: number = 0,
  ): Option {
    const count = options.length;
    if (count === 0) throw new NoOption(`nothing that was tried fits as ${name()}`);
    if (count === 1) return options[0];
    const picked = ((this.#picks.size > 0 ? this.#picks.get(name()) : undefined) ?? usual) % count;
    this.choices.push({ name, aspect, count, picked, show: (option) => show(options[option]) });
    return options[picked];
  }
}
