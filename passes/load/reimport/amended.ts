// A target whose patterns were edited. The cache keeps its last full import, and an amendment to that.
import type { Environment } from "../../../support/tool.ts";
import type { LoadedRules } from "../../rules/rule.ts";
import { TargetDescription } from "../../target/description.ts";
import { pack } from "../archive.ts";
import { CacheSlot, type Entry } from "../cache.ts";
import { hashOf, haveSameContent } from "../inputs.ts";
import { descriptionIn, rulesIn } from "../layout.ts";
import type { TdLocation } from "../locate.ts";
import { type Amendment, amendedRules } from "./amendment.ts";

/** Gives the description's entry and the rules, or `undefined` if only a full import can tell them. */
export async function amendedImport(
  location: TdLocation,
  env: Environment,
): Promise<(Entry & { rules: LoadedRules }) | undefined> {
  if (location.tblgen) return undefined;
  const described = new CacheSlot(env, location, "description").last();
  if (!described) return undefined;
  const madeWithIt = (part: "rules" | "provenance"): Entry | undefined => {
    const entry = new CacheSlot(env, location, part).last();
    return entry && haveSameContent(entry.inputs, described.inputs) ? entry : undefined;
  };
  const rules = madeWithIt("rules");
  if (!rules) return undefined;

  const amends = hashOf(described.inputs.files.map((file) => `${file.path} ${file.hash}`).join());
  const slot = new CacheSlot(env, location, "amendment");
  let entry = slot.current();
  if (entry?.contents.get("amends") !== amends) {
    const provenance = madeWithIt("provenance");
    if (!provenance) return undefined;
    const description = new TargetDescription(descriptionIn(described.contents));
    const made = (await import("./reimport.ts")).reimport(location, provenance, description);
    if (!made) return undefined;
    entry = slot.store({ inputs: made.inputs, contents: pack(Object.entries({ amends, amendment: made.amendment })) });
  }
  const amendment = entry.contents.get("amendment") as Amendment;
  return {
    inputs: entry.inputs,
    contents: described.contents,
    rules: amendedRules(rulesIn(rules.contents), amendment),
  };
}
