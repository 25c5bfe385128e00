import { Writable } from "node:stream";
import { createSpinner } from "../../support/spinner.ts";
import type { Output } from "../../support/tool.ts";

const QUIET_MS = 500;

/** Runs `work`, which blocks, so the spinner moves only when it reports a step. A quick job shows nothing. */
export async function withProgress<T>(
  output: Output | undefined,
  title: string,
  work: (step: (what: string) => void) => T,
): Promise<T> {
  if (!output?.isTerminal) return work(() => {});
  const spinner = createSpinner({
    stream: terminalOver(output),
    isEnabled: true,
    hideCursor: false,
    discardStdin: false,
  });
  const showFrom = performance.now() + QUIET_MS;
  try {
    return work((what) => {
      if (performance.now() < showFrom) return;
      spinner.text = `${title}: ${what}`;
      spinner.render();
    });
  } finally {
    spinner.clear();
  }
}

/** The methods of a terminal stream that ora calls. */
function terminalOver(output: Output): Writable {
  const stream = new Writable({
    write(chunk: Uint8Array, _encoding, done) {
      output.write(chunk);
      done();
    },
  });
  return Object.assign(stream, {
    isTTY: true,
    cursorTo: (column: number) => output.write(`\x1b[${column + 1}G`),
    moveCursor: () => output.write("\x1b[1A"),
    clearLine: () => output.write("\x1b[0K"),
  });
}
