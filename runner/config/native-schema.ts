import { InputError } from "../../support/diagnostics.ts";
import { closest } from "../../support/suggest.ts";

/** Where a target's description comes from. Paths count from the config's folder. */
export interface MirlitTarget {
  readonly td?: string;
  readonly includeDirs?: readonly string[];
  readonly dataLayout?: string;
  readonly hooks?: string;
  readonly llvmSrc?: string;
}

/** The content of `mirlit.config.json`, or the default export of `mirlit.config.js`. See docs/config.md. */
export interface MirlitConfig {
  readonly name?: string;
  readonly suffixes?: readonly string[];
  readonly excludes?: readonly string[];
  readonly features?: readonly string[];
  readonly substitutions?: Readonly<Record<string, string>>;
  readonly recursiveExpansionLimit?: number;
  readonly environment?: Readonly<Record<string, string>>;
  readonly path?: readonly string[];
  readonly llc?: string;
  readonly filecheck?: string;
  readonly shell?: "internal" | "bash";
  readonly pipefail?: boolean;
  readonly unsupported?: boolean;
  readonly timeout?: number;
  readonly retries?: number;
  readonly maxParallel?: number;
  readonly execRoot?: string;
  readonly llvmSrc?: string;
  readonly llvmVersion?: number;
  readonly targets?: Readonly<Record<string, MirlitTarget>>;
}

/** Throws if the value under this key is wrong. */
type Check = (value: unknown, key: string) => void;

function scalar(description: string, accepts: (value: unknown) => boolean): Check {
  return (value, key) => {
    if (accepts(value)) return;
    throw new InputError(
      `${key ? `'${key}'` : "the config"} must be ${description}, not ${JSON.stringify(value) ?? typeof value}`,
    );
  };
}

function list(element: Check): Check {
  return (value, key) => {
    scalar("an array", Array.isArray)(value, key);
    for (const [index, each] of (value as unknown[]).entries()) element(each, `${key}[${index}]`);
  };
}

function object(checkFor: (name: string) => Check): Check {
  return (value, key) => {
    scalar("an object", (each) => typeof each === "object" && each !== null && !Array.isArray(each))(value, key);
    for (const [name, each] of Object.entries(value as object)) {
      if (name === "") throw new InputError(`'${key}' has an empty key`);
      if (each !== undefined) checkFor(name)(each, key ? `${key}.${name}` : name);
    }
  };
}

function fields(checks: Readonly<Record<string, Check>>): Check {
  return object((name) => {
    if (Object.hasOwn(checks, name)) return checks[name];
    return (_, key) => {
      const meant = closest(name, Object.keys(checks));
      const hint = meant ? `Did you mean '${meant}'?` : `The keys are ${Object.keys(checks).join(", ")}.`;
      throw new InputError(`unknown key '${key}'. ${hint}`);
    };
  });
}

const text = scalar("a string", (value) => typeof value === "string");
const flag = scalar("true or false", (value) => typeof value === "boolean");
const atLeast = (least: number): Check =>
  scalar(`a whole number, ${least} or more`, (value) => Number.isInteger(value) && (value as number) >= least);

const CONFIG = fields({
  name: text,
  suffixes: list(scalar('a suffix such as ".mir"', (value) => typeof value === "string" && /^\.[^.]+$/.test(value))),
  excludes: list(text),
  features: list(text),
  substitutions: object(() => text),
  recursiveExpansionLimit: atLeast(0),
  environment: object(() => text),
  path: list(text),
  llc: text,
  filecheck: text,
  shell: scalar('"internal" or "bash"', (value) => value === "internal" || value === "bash"),
  pipefail: flag,
  unsupported: flag,
  timeout: atLeast(0),
  retries: atLeast(0),
  maxParallel: atLeast(1),
  execRoot: text,
  llvmSrc: text,
  llvmVersion: atLeast(1),
  targets: object(() => fields({ td: text, includeDirs: list(text), hooks: text, llvmSrc: text, dataLayout: text })),
} satisfies Record<keyof MirlitConfig, Check>);

export function checkConfig(value: unknown): MirlitConfig {
  CONFIG(value, "");
  return value as MirlitConfig;
}
