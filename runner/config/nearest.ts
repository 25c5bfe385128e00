// For a command that runs no suite: the targets of the nearest native config.
import { dirname } from "node:path";
import { type TargetSettings, targetSettingsOf } from "../../support/target-settings.ts";
import type { ToolContext } from "../../support/tool.ts";
import { findNativeConfig } from "./find-native.ts";

export async function targetsConfiguredFor(folder: string, cx: ToolContext): Promise<TargetSettings | undefined> {
  const file = findNativeConfig(folder);
  if (file === undefined) return folder === dirname(folder) ? undefined : targetsConfiguredFor(dirname(folder), cx);
  const [{ applyNativeConfig, readNativeConfig }, { defaultConfig }] = await Promise.all([
    import("./native.ts"),
    import("./defaults.ts"),
  ]);
  const { llvmSrc, llvmVersion, targets } = await readNativeConfig(file, {});
  return targetSettingsOf(
    applyNativeConfig(defaultConfig(cx, {}), { file, llvmSrc, llvmVersion, targets }).environment,
  );
}
