export type Write = (text: string) => void;

const PIECES_IN_A_RUN = 2048;

/** Hands on what `print` writes in runs of many pieces, so that those die young and a long text is never held whole. */
export function inRuns(print: (write: Write) => void, take: Write): void {
  let run: string[] = [];
  print((piece) => {
    if (run.push(piece) < PIECES_IN_A_RUN) return;
    take(run.join(""));
    run = [];
  });
  take(run.join(""));
}

export function textOf(print: (write: Write) => void): string {
  let text = "";
  inRuns(print, (run) => (text += run));
  return text;
}
