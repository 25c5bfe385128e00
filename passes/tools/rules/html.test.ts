import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { TOY, toyOf } from "../../instruction-select-testgen/testgen.testkit.ts";
import { IN_BROWSER, newPage } from "../browser.testkit.ts";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const PATTERNS = `
  def : Pat<(add GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;
  def : Pat<(add GPR:$a, GPR:$b), (TER GPR:$a, GPR:$b, GPR:$b)>;
  def "${HOSTILE}" : Predicate<"Subtarget->hasFast()">;
  let Predicates = [!cast<Predicate>("${HOSTILE}"), NoBase] in def : Pat<(ctpop GPR:$a), (UN GPR:$a)>;
  foreach value = 1...250 in def : Pat<(xor GPR:$a, value), (IMM GPR:$a, value)>;`;

test("the page searches, filters and links, in a browser", IN_BROWSER, async (t) => {
  const toy = toyOf(t, PATTERNS);
  toy.write("rules.html", (await toy.run(["rules", ...TOY, "--format=html"])).stdout);
  const page = await newPage(t);
  const [requests, errors] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  const address = pathToFileURL(toy.path("rules.html")).href;
  await page.goto(address);
  const rows = page.locator("details");
  const count = () => page.getByRole("status").textContent();

  assert.deepEqual([await count(), await rows.count()], ["253 of 253 patterns", 200]);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await rows.count(), 253);

  await page.getByRole("searchbox").fill("XOR 249)");
  assert.match(await rows.first().innerText(), /249/);
  await page.getByRole("searchbox").fill("");
  await page.getByLabel("Root opcode").selectOption("G_ADD");
  assert.equal(await count(), "2 of 253 patterns");
  await page.getByLabel("dead 1").check();
  await page.reload();
  assert.match(await rows.innerText(), /dead[^]*TER/);

  await page.getByRole("link", { name: /^rule \d+$/ }).click();
  await page.getByText("= G_ADD %0, %1").waitFor();
  assert.match(await rows.innerText(), /covered[^]*BIN/);

  await page.getByRole("searchbox").fill("onerror");
  assert.ok((await rows.innerText()).includes(`no subtarget satisfies ${HOSTILE}`));
  assert.deepEqual([errors, [...new Set(requests)]], [[], [address]]);
});
