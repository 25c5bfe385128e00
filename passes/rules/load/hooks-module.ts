// The user's hooks module: importing it, and finding the line of it that an error came through.
import { statSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { InputError } from "../../../support/diagnostics.ts";
import { systemReason } from "../../../support/files.ts";
import { placeInStack, placeOfSyntaxError } from "../../../support/module-errors.ts";
import { packagePath } from "../../../support/package.ts";
import type { SourceRange } from "../../../support/source.ts";

/** Changes when the file does, so that a process that lives on imports it again. */
export function hooksUrl(path: string): string {
  try {
    return `${pathToFileURL(path).href}?hooks=${statSync(path).mtimeMs}`;
  } catch (error) {
    throw new InputError(`cannot read the target hooks '${path}': ${systemReason(error)}`);
  }
}

let isApiLinked = false;

/** Types compare by identity, so the module must get ours. Its folder needs no package of its own either. */
function linkApi(): void {
  if (isApiLinked) return;
  isApiLinked = true;
  const api = JSON.stringify(pathToFileURL(packagePath("dist/target.js")).href);
  const resolver = `export const resolve = (name, context, next) => next(name === "mirlit/target" ? ${api} : name, context);`;
  register(`data:text/javascript,${encodeURIComponent(resolver)}`);
}

export async function importHooks(path: string): Promise<Readonly<Record<string, unknown>>> {
  const url = hooksUrl(path);
  linkApi();
  try {
    return await import(url);
  } catch (error) {
    const place = placeInHooks(error) ?? placeOfSyntaxError(error);
    throw new InputError(`cannot load the target hooks '${path}': ${String(error)}`, place);
  }
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The innermost call that a hooks module was making when the error arose. */
export function placeInHooks(error: unknown): SourceRange | undefined {
  return placeInStack(error, /(file:\S+)\?hooks=[\d.]+:(\d+):(\d+)/);
}
