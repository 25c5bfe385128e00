import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const BROWSER = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export const IN_BROWSER = { skip: !BROWSER && "needs Chromium" };

export async function newPage(t) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath: BROWSER });
  t.after(() => browser.close());
  return browser.newPage();
}
