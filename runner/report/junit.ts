// JUnit XML in lit's layout, plus Maven Surefire's elements for attempts that failed, which JUnit builders lack.
import { addTo } from "../../support/maps.ts";
import { byName, type Outcome, type Result, type Suite } from "../model.ts";

/** XML has no way to write these, not even as references. */
const FORBIDDEN = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function attributes(values: Readonly<Record<string, string | number>>): string {
  const escape = (text: string): string =>
    text.replace(FORBIDDEN, "").replace(/[&<>"\t\n\r]/g, (each) => ENTITIES[each] ?? `&#${each.charCodeAt(0)};`);
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escape(String(value))}"`)
    .join("");
}

function element(name: string, text: string): string {
  return `<${name}><![CDATA[${text.replace(FORBIDDEN, "").replaceAll("]]>", "]]]]><![CDATA[>")}]]></${name}>`;
}

function skipReason({ verdict, missingFeatures }: Result): string | undefined {
  if (verdict.name === "EXCLUDED") return "Test not selected (--filter, --max-tests)";
  if (verdict.name === "SKIPPED") return "User interrupt";
  if (verdict.name !== "UNSUPPORTED") return undefined;
  return missingFeatures ? `Missing required feature(s): ${missingFeatures.join(", ")}` : "Unsupported configuration";
}

function testCase({ test, result }: Outcome, suiteName: string): string {
  const slash = test.path.lastIndexOf("/");
  const folder = slash < 0 ? suiteName : test.path.slice(0, slash).replaceAll(".", "_");
  const names = { classname: `${suiteName}.${folder}`, name: test.path.slice(slash + 1) };
  const start = `<testcase${attributes({ ...names, time: (result.elapsed ?? 0).toFixed(2) })}`;
  const { isFailure } = result.verdict;
  const message = skipReason(result);
  const retry = isFailure ? "rerunFailure" : "flakyFailure";
  const children = [
    ...(isFailure ? [element("failure", result.output)] : []),
    ...(message ? [`<skipped${attributes({ message })}/>`] : []),
    ...(result.earlierAttempts ?? []).map(
      (output) => `<${retry} type="FAIL">${element("stackTrace", output)}</${retry}>`,
    ),
  ];
  return children.length > 0 ? `${start}>\n  ${children.join("\n  ")}\n</testcase>\n` : `${start}/>\n`;
}

function testSuite([suite, outcomes]: [Suite, Outcome[]]): string {
  const name = suite.name.replaceAll(".", "-");
  const totals = attributes({
    name,
    tests: outcomes.length,
    failures: outcomes.filter(({ result }) => result.verdict.isFailure).length,
    skipped: outcomes.filter(({ result }) => skipReason(result)).length,
    time: outcomes.reduce((sum, { result }) => sum + (result.elapsed ?? 0), 0).toFixed(2),
  });
  return `<testsuite${totals}>\n${outcomes.map((outcome) => testCase(outcome, name)).join("")}</testsuite>\n`;
}

export function junitReport(outcomes: readonly Outcome[], elapsed: number): string {
  const bySuite = new Map<Suite, Outcome[]>();
  for (const each of outcomes.toSorted((a, b) => byName(a.test, b.test))) addTo(bySuite, each.test.suite, each);
  const suites = [...bySuite].map(testSuite).join("");
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites time="${elapsed.toFixed(2)}">\n${suites}</testsuites>\n`;
}
