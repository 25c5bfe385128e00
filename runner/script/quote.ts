import { quote } from "../../support/quote.ts";
import type { Config } from "../model.ts";

/** Follows the quotes of a command from left to right, so that text can be put into it and stay text. */
export class QuoteTracker {
  readonly #command: string;
  readonly #specialInDoubleQuotes: RegExp;
  #offset = 0;
  #open: string | undefined;

  constructor(command: string, shell: Config["shell"]) {
    this.#command = command;
    this.#specialInDoubleQuotes = shell === "bash" ? /["\\$`]/g : /["\\]/g;
  }

  /** The quote that is open there, if one is. Offsets must not decrease. */
  openAt(offset: number): string | undefined {
    for (; this.#offset < offset; this.#offset++) {
      const character = this.#command[this.#offset];
      if (character === this.#open) this.#open = undefined;
      else if (character === "\\" && this.#open !== "'") this.#offset++;
      else if (character === "'" || character === '"') this.#open ??= character;
    }
    return this.#open;
  }

  literalAt(offset: number, text: string): string {
    if (quote(text) === text) return text;
    const open = this.openAt(offset);
    if (open === '"') return text.replace(this.#specialInDoubleQuotes, "\\$&");
    return open ? quote(text).slice(1, -1) : quote(text);
  }
}
