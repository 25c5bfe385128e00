import type { RunLine } from "../script/substitute.ts";
import type { ToolCallRecord } from "../shell/state.ts";

const NAMES_LLC = /(?:^|[\s'"/(`|;&-])llc(?:-[\w.]+)?['"]?(?:\s|$)/;

/** Counts the RUN lines that name an llc of which no call was seen, as in `bash -c 'llc …'`. */
export class UnseenCalls {
  #unseen = 0;
  #isWaiting = false;

  onLine({ command }: RunLine): void {
    this.#isWaiting = NAMES_LLC.test(command);
    this.#unseen += Number(this.#isWaiting);
  }

  /** Bash's calls come after the last line, each for a line of its own. */
  onLlc({ isReplayed }: ToolCallRecord): void {
    if (isReplayed || this.#isWaiting) this.#unseen--;
    this.#isWaiting = false;
  }

  get count(): number {
    return Math.max(this.#unseen, 0);
  }
}
