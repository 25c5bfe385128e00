import { UnsupportedError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import { Builder } from "../mir/build/builder.ts";
import { cseTableOf } from "../mir/build/cse.ts";
import type { MachineFunction } from "../mir/function.ts";
import { withoutKinds } from "../mir/kinds/index.ts";
import type { FunctionPass } from "../mir/pass.ts";
import { legalize } from "./driver.ts";
import type { Legalization, LegalizerTarget } from "./hooks.ts";
import { machineOf, rulesFor } from "./legality.ts";
import { renameForDialect } from "./spelling.ts";

const OPTIONS = {
  "enable-cse-in-legalizer": {
    kind: "flag",
    help: "Fold constants and reuse equal instructions while legalizing (default)",
  },
  "allow-ginsert-as-artifact": { kind: "flag", help: "Let a G_INSERT wait for the artifact combiner (default)" },
} as const satisfies OptionTable;

export default {
  kind: "function",
  title: "Legalizer",
  remarkName: "gisel-legalize",
  options: OPTIONS,
  needs: ["isSSA"],
  gives: ["legalized"],
  clears: ["noPhis", "noVRegs"],
  preserves: ["cse"],
  async prepare(cx, loaded) {
    const target = await loaded.part("legality");
    if (!target) {
      throw new UnsupportedError(`there are no legality rules for ${loaded.name}; give yours with -target-hooks`);
    }
    const usesCse = cx.options["enable-cse-in-legalizer"] ?? true;
    const insertsAreArtifacts = cx.options["allow-ginsert-as-artifact"] ?? true;
    let last: Pick<Legalization, "machine" | "rules"> | undefined;
    const run = (fn: MachineFunction): void => {
      if (last?.machine.subtarget !== fn.subtarget) {
        const machine = machineOf(fn, cx);
        last = { machine, rules: rulesFor(target, machine, fn.description) };
      }
      const { machine, rules } = last;
      const build = new Builder(fn, {
        cse: usesCse ? cseTableOf(fn, cx.optLevel) : undefined,
        booleans: target.booleans,
      });
      legalize({ fn, build, target, machine, rules }, { insertsAreArtifacts, debug: cx.debug });
      renameForDialect(fn);
    };
    return (fn) => withoutKinds(fn, () => run(fn));
  },
} satisfies FunctionPass<typeof OPTIONS, LegalizerTarget>;
