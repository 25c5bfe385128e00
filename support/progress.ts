// A line on a terminal that says what a long command is doing.

import type { Ora } from "ora";
import { createSpinner } from "./spinner.ts";

/** A run that is over by then never loads the spinner. */
const SPINNER_DELAY_MILLISECONDS = 300;

export class Progress {
  readonly #timer: NodeJS.Timeout;
  #spinner: Ora | undefined;
  #text: string;

  constructor(stream: NodeJS.WriteStream, text: string) {
    this.#text = text;
    this.#timer = setTimeout(() => {
      if (stream.columns)
        this.#spinner = createSpinner({ stream, text: this.#text, discardStdin: false, hideCursor: false }).start();
    }, SPINNER_DELAY_MILLISECONDS);
  }

  show(text: string): void {
    this.#text = text;
    if (this.#spinner) this.#spinner.text = text;
  }

  /** Call before printing. The line comes back by itself. */
  clear(): void {
    this.#spinner?.clear();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#spinner?.stop();
  }
}
