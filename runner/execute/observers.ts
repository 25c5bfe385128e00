// Observers see each call of llc in a test, built in or not. A run names those it wants in `ExecutionSettings.observers`.
import type { ToolContext } from "../../support/tool.ts";
import type { ToolCallRecord } from "../shell/state.ts";

export interface ObserverReport extends Required<Pick<ToolContext, "warn" | "attach">> {
  /** Fails the test, even if its RUN lines pass. */
  readonly fail: (message: string) => void;
}

export type LlcObserver = (call: ToolCallRecord, report: ObserverReport) => void | Promise<void>;

/** Each is loaded in the worker, on first use. */
export const OBSERVERS: Readonly<Record<string, () => Promise<LlcObserver>>> = {
  semantics: async () => (await import("./semantics-observer.ts")).observeSemantics,
};
