// `mirlit update --review`: shows each changed function, to accept or skip.
import { InputError } from "../support/diagnostics.ts";
import { type Host, type ToolContext } from "../support/tool.ts";
import type { Edit } from "./checks/rewrite.ts";
import { hunks } from "./checks/show-diff.ts";
import { isChange, newText, onlyFunctions, type Proposal } from "./proposal.ts";

const PROMPT = "[a]ccept  [s]kip  accept [A]ll the rest  [q]uit: ";
const ANSWERS = { a: "accepted", s: "skipped", A: "accepted the rest", q: "quit" } as const;
const [CTRL_C, CTRL_D] = ["\x03", "\x04"];

type Key = keyof typeof ANSWERS;

export class Review {
  readonly #cx: ToolContext;
  readonly #stdin: Host["stdin"];
  readonly #interrupt: AbortController;
  #answerForRest: "A" | "q" | undefined;

  constructor(cx: ToolContext, interrupt: AbortController) {
    if (!cx.host?.stdin.isTTY || !cx.stdout.isTerminal) {
      throw new InputError("--review needs a terminal; --diff shows the changes without one");
    }
    this.#cx = cx;
    this.#stdin = cx.host.stdin;
    this.#interrupt = interrupt;
  }

  get hasQuit(): boolean {
    return this.#answerForRest === "q";
  }

  #nextKey(): Promise<Key> {
    const { signal } = this.#interrupt;
    return new Promise((resolve) => {
      const settle = (key: Key): void => {
        this.#stdin.off("data", onData).off("end", quit).setRawMode(false).pause();
        signal.removeEventListener("abort", quit);
        resolve(key);
      };
      const quit = (): void => settle("q");
      const onData = (data: Buffer): void => {
        const key = data.toString();
        // In raw mode the terminal sends no signal by itself.
        if (key === CTRL_C) this.#interrupt.abort("SIGINT");
        else if (key === CTRL_D) quit();
        else if (Object.hasOwn(ANSWERS, key)) settle(key as Key);
      };
      signal.addEventListener("abort", quit);
      this.#stdin.setRawMode(true).on("data", onData).on("end", quit).resume();
    });
  }

  async #accepts(title: string, diff: () => string): Promise<boolean> {
    if (this.#answerForRest) return this.#answerForRest === "A";
    const answer = this.#nextKey();
    this.#cx.stdout.write(`\n${title}\n${diff()}${PROMPT}`);
    const key = await answer;
    this.#cx.stdout.write(`${ANSWERS[key]}\n`);
    if (key === "A" || key === "q") this.#answerForRest = key;
    return key === "a" || key === "A";
  }

  /** The proposals, less what was skipped. The files of a pair are accepted or skipped together. */
  async choose(proposals: readonly Proposal[]): Promise<readonly Proposal[]> {
    if (proposals.length === 1) return [await this.#chooseFunctions(proposals[0])];
    const diffOf = (each: Proposal): string =>
      `--- ${each.file.source.name}\n${hunks(each.file.source.text, newText(each), this.#cx)}`;
    const title = proposals.map(({ file }) => file.source.name).join(" and ");
    const isAccepted = await this.#accepts(title, () => proposals.map(diffOf).join(""));
    return isAccepted ? proposals : proposals.map((each) => onlyFunctions(each, () => false));
  }

  async #chooseFunctions(proposal: Proposal): Promise<Proposal> {
    const { name, text } = proposal.file.source;
    const accepted = new Set<Edit>();
    let isWhole = true;
    let firstLine = 1;
    for (const edit of proposal.edits) {
      if (edit.functionName !== undefined && isChange(edit)) {
        const diff = (): string => hunks(edit.before, edit.after, this.#cx, firstLine);
        if (await this.#accepts(`${name}: ${edit.functionName}`, diff)) accepted.add(edit);
        else isWhole = false;
      }
      firstLine += edit.before.split("\n").length - 1;
    }
    if (isWhole && accepted.size === 0) {
      isWhole = await this.#accepts(name, () => hunks(text, newText(proposal), this.#cx));
    }
    if (this.#interrupt.signal.aborted) accepted.clear();
    return isWhole ? proposal : onlyFunctions(proposal, (edit) => accepted.has(edit));
  }
}
