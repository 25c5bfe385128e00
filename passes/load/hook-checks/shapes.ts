// The compiler does not check a hooks module, so its values are checked against shapes as they arrive.
import { inspect } from "node:util";
import { closest } from "../../../support/suggest.ts";
import type { Table } from "../../target/data.ts";
import { isTable } from "../hooks-module.ts";

/** A step from an export to a value in it: a key, an index, or a call. */
export type Step = string | number | typeof CALL;
export const CALL = null;

export interface Context {
  readonly path: readonly Step[];
  /** The built-in value that this one overrides. */
  readonly builtIn?: unknown;
  /** Called for a value that cannot work. */
  readonly reject: (path: readonly Step[], message: string) => void;
  /** Present while looking for names that have no effect. */
  readonly lint?: {
    readonly ignored: (path: readonly Step[], message: string) => void;
    readonly opcodes: Table<unknown>;
  };
}

/** Gives the value back, with each function in it made to check its result. */
export type Shape = (value: unknown, cx: Context) => unknown;

export function showPath(path: readonly Step[]): string {
  const shown = path.map((step) => (step === CALL ? "(…)" : typeof step === "number" ? `[${step}]` : `.${step}`));
  return shown.join("").slice(1);
}

export function showValue(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 3, maxStringLength: 40, breakLength: Infinity });
}

export function suggestion(word: string, candidates: Iterable<string>): string {
  const meant = closest(word, candidates);
  return meant ? `; did you mean '${meant}'?` : "";
}

function inside(cx: Context, step: Step): Context {
  const builtIn = isTable(cx.builtIn) && typeof step === "string" ? cx.builtIn[step] : undefined;
  return { ...cx, path: [...cx.path, step], builtIn };
}

function expect(wanted: string, value: unknown, { path, reject }: Context): unknown {
  reject(path, `${showPath(path)} must be ${wanted}, not ${showValue(value)}`);
  return value;
}

export const anything: Shape = (value) => value;

export function is(wanted: string, test: (value: unknown) => boolean): Shape {
  return (value, cx) => (test(value) ? value : expect(wanted, value, cx));
}

export const text: Shape = is("a string", (value) => typeof value === "string");
export const number: Shape = (value, cx) =>
  typeof value === "number" || typeof value === "bigint" ? Number(value) : expect("a number", value, cx);

export function oneOf(...choices: readonly string[]): Shape {
  return is(`one of ${choices.map(showValue).join(", ")}`, (value) => choices.includes(value as string));
}

/** Any falsy value counts as absent, as in `wanted && { … }`. */
export function optional(shape: Shape): Shape {
  return (value, cx) => (value ? shape(value, cx) : value);
}

export function list(item: Shape): Shape {
  return (value, cx) => {
    if (Array.isArray(value)) return value.map((each, index) => item(each, inside(cx, index)));
    return typeof value === "object" && Symbol.iterator in Object(value) ? value : expect("a list", value, cx);
  };
}

/** A hook. One that is no function is an error only when it is called, which may be never. */
export function returning(result: Shape): Shape {
  return (value, cx) => {
    if (typeof value !== "function") return () => expect("a function", value, cx);
    const called = inside(cx, CALL);
    return function (this: unknown, ...args: unknown[]) {
      const returned: unknown = value.apply(this, args);
      if (!(returned instanceof Promise)) return result(returned, called);
      // A promise would count as true before the hook had done anything.
      returned.catch(() => {});
      return cx.reject(cx.path, `${showPath(cx.path)} returns a promise, but a hook must not be async`);
    };
  };
}

/** An instance of a class is left as it is, since a copy would lose its private fields. */
function members(check: (table: Record<string, unknown>, cx: Context) => unknown): Shape {
  return (value, cx) => {
    if (isTable(value)) return check(value, cx);
    const isInstance = typeof value === "object" && value && !Array.isArray(value) && !(value instanceof Promise);
    return isInstance ? value : expect("an object", value, cx);
  };
}

/** An object whose keys the user chooses. */
export function table(entry: Shape, name: Shape = anything): Shape {
  return members((entries, cx) => {
    const checked = Object.entries(entries).map(([key, value]) => {
      name(key, inside(cx, key));
      return [key, entry(value, inside(cx, key))];
    });
    return Object.fromEntries(checked);
  });
}

/** An object of the type `T`. The compiler checks that every key has a shape. */
export function record<T>(shapes: Readonly<Record<keyof T, Shape>>): Shape {
  return members((given, cx) => {
    const checked = { ...given };
    for (const [key, shape] of Object.entries<Shape>(shapes)) {
      const at = inside(cx, key);
      const value = given[key] == null && at.builtIn !== undefined ? undefined : shape(given[key], at);
      if (value !== undefined) checked[key] = value;
    }
    for (const key of cx.lint ? Object.keys(given) : []) {
      if (Object.hasOwn(shapes, key)) continue;
      const message = `unknown key '${key}' in ${showPath(cx.path)} is ignored`;
      cx.lint?.ignored([...cx.path, key], message + suggestion(key, Object.keys(shapes)));
    }
    return checked;
  });
}

/** Names with spaces between them. Only generic ones are looked up: a module may serve several descriptions. */
export const opcodeNames: Shape = (value, cx) => {
  const { lint, path } = cx;
  for (const name of String(text(value, cx)).match(/\bG_\w+/gi) ?? []) {
    if (!lint || lint.opcodes.has(name)) continue;
    const message = `unknown opcode '${name}' in ${showPath(path.slice(0, -1))} is ignored`;
    lint.ignored([...path.slice(0, -1), name], message + suggestion(name.toUpperCase(), lint.opcodes.keys()));
  }
  return value;
};
