// A line on a terminal that says what a long command is doing.
import type { Ora } from "ora";

/** A run that is over by then never loads the spinner. */
const SPINNER_DELAY_MILLISECONDS = 300;

export class Progress {
  readonly #timer: NodeJS.Timeout;
  #spinner: Ora | undefined;
  #text: string;
  #isOver = false;

  constructor(stream: NodeJS.WriteStream, text: string) {
    this.#text = text;
    this.#timer = setTimeout(async () => {
      const { default: ora } = await import("ora");
      if (!this.#isOver && stream.columns)
        this.#spinner = ora({ stream, text: this.#text, discardStdin: false, hideCursor: false }).start();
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
    this.#isOver = true;
    clearTimeout(this.#timer);
    this.#spinner?.stop();
  }
}
