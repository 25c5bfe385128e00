import { FatalError } from "mirlit/target";

const KILLED_BY_SIGABRT = -6;

/** Ends llc as LLVM's `report_fatal_error` does, which tests expect with `not --crash`. */
export function fatal(message: string): never {
  throw new FatalError(message, KILLED_BY_SIGABRT);
}
