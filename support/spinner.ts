import { createRequire } from "node:module";
import type ora from "ora";

/**
 * Loads `ora`, which takes about 100 ms. In the bundle an import becomes a `require`, and its default export would be
 * the whole module.
 */
export const createSpinner: typeof ora = (options) => createRequire(import.meta.url)("ora").default(options);
