// The style and the script of the page that html.ts writes.

export const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; --line: #8884; }
body { max-width: 80rem; margin: 0 auto; padding: 1rem; }
h1 { font-size: 1.3rem; margin: 0 0 .6rem; }
[data-verdict=covered] { --colour: #1a7f37; }
[data-verdict=dead] { --colour: #cf222e; }
[data-verdict=impossible] { --colour: #8250df; }
[data-verdict=no-bank] { --colour: #0969da; }
[data-verdict=undecided] { --colour: #9a6700; }
[data-verdict=skipped], [data-verdict=removed] { --colour: #6e7781; }
#bar { display: flex; height: .5rem; margin-bottom: .8rem; border-radius: .25rem; overflow: hidden; }
#bar span { background: var(--colour); }
form, #verdicts { display: flex; flex-wrap: wrap; gap: .5rem; }
#verdicts { width: 100%; }
#verdicts label { border: 1px solid var(--colour); border-radius: 1rem; padding: .1rem .7rem .1rem .3rem; cursor: pointer; }
input[type=search], select, button { font: inherit; padding: .3rem .5rem; max-width: 100%; }
input[type=search] { flex: 1 1 18rem; }
details { border-top: 1px solid var(--line); }
summary { display: grid; grid-template-columns: 3.5rem 6rem 1fr; gap: .6rem; align-items: baseline; padding: .35rem 0; cursor: pointer; }
summary:hover { background: #8881; }
.index { text-align: right; opacity: .7; }
.verdict { background: var(--colour); color: white; border-radius: .25rem; font-size: .8rem; text-align: center; }
code, dd { font: .85rem/1.45 ui-monospace, monospace; overflow-wrap: anywhere; }
small { display: block; opacity: .8; }
small.wrong { color: #cf222e; font-weight: bold; opacity: 1; overflow-wrap: anywhere; }
dl { display: grid; grid-template-columns: 10.1rem 1fr; gap: .25rem .6rem; margin: .2rem 0 .8rem; }
dt { text-align: right; font-size: .85rem; opacity: .7; }
dd { margin: 0; white-space: pre-wrap; }
dd a { margin-right: 1em; }
@media (max-width: 40rem) { dl { display: block; } dt { text-align: left; } }
`;

export const SCRIPT = String.raw`
const PAGE = 200;
const { title, rows } = JSON.parse(document.getElementById("data").textContent);
const [form, list, more, count] = ["filters", "rules", "more", "count"].map((id) => document.getElementById(id));
let found = [];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function coloured(element, verdict) {
  element.dataset.verdict = verdict;
  return element;
}

function tally(keyOf) {
  const counts = new Map();
  for (const key of rows.map(keyOf)) if (key) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function detailsOf(row) {
  const links = (row.hiddenBy ?? []).map((index) => make("a", { href: "#search=rule:" + index }, "rule " + index));
  const fields = {
    id: row.id?.toString(), pattern: row.source, matches: row.selects, result: row.result, features: row.features, from: row.places,
    group: row.group, "earlier rules": links, unavailable: row.unavailable, test: row.test,
    "target-features": row.testFeatures, MIR: row.testBody?.trimEnd(), "reached by": row.reachedBy, run: row.run, ...row.wrong,
  };
  const given = Object.entries(fields).filter(([, value]) => value?.length);
  return make("dl", {}, ...given.flatMap(([label, value]) => [make("dt", {}, label), make("dd", {}, ...[value].flat())]));
}

function elementOf(row) {
  const notes = [row.change, row.reason, row.llc?.pipeline && "the pipeline " + row.llc.pipeline, row.llc?.detail && "llc " + row.llc.outcome + ": " + row.llc.detail, row.test && row.runReason && "not run: " + row.runReason].filter(Boolean);
  const text = make("span", {}, make("code", {}, row.source + (row.emits.length ? " \u2192 " + row.emits.join(" ") : "")));
  text.append(...notes.map((note) => make("small", {}, note)));
  if (row.wrong) text.append(make("small", { className: "wrong" }, "wrong: with " + row.wrong.input + ", " + row.wrong.actual));
  const verdict = make("span", { className: "verdict" }, row.verdict);
  const element = make("details", {}, make("summary", {}, make("span", { className: "index" }, row.index ?? ""), verdict, text));
  element.addEventListener("toggle", () => element.append(detailsOf(row)), { once: true });
  element.open = found.length === 1;
  return coloured(element, row.verdict);
}

function showMore() {
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(elementOf));
  more.hidden = list.children.length === found.length;
}

function hasWord(row, word) {
  const [, key, number] = /^(rule|id):(\d+)$/.exec(word) ?? [];
  if (key) return row[key === "rule" ? "index" : "id"] === Number(number);
  const { source, result, features, places, reason, test, matches, emits, selects, llc } = row;
  row.text ??= [source, result, features, places, reason, test, selects, ...matches, ...emits, llc?.detail, llc?.pipeline, row.runReason, row.reachedBy].join(" ").toLowerCase();
  return row.text.includes(word);
}

const KEYS = { verdict: (row) => row.verdict, group: (row) => row.group, opcode: (row) => row.matches[0], llc: (row) => row.llc?.outcome, run: (row) => row.run,
  reached: (row) => (row.reachedBy === undefined ? undefined : row.reachedBy ? "reached" : "never reached") };

function filter(query) {
  const words = (query.get("search") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const limits = Object.entries(KEYS).filter(([name]) => query.has(name)).map(([name, keyOf]) => [query.getAll(name), keyOf]);
  found = rows.filter((row) => limits.every(([keys, keyOf]) => keys.includes(keyOf(row))) && words.every((word) => hasWord(row, word)));
  count.textContent = found.length + " of " + rows.length + " patterns";
  list.replaceChildren();
  showMore();
}

// The address holds the filters, so a view can be linked to.
function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  for (const field of form.elements) {
    if (field.type === "checkbox") field.checked = query.getAll(field.name).includes(field.value);
    else field.value = query.get(field.name) ?? "";
  }
  filter(query);
}

document.title = document.querySelector("h1").textContent = title;
const verdicts = tally(KEYS.verdict);
for (const verdict of ["covered", "dead", "impossible", "no-bank", "undecided", "removed", "skipped"].filter((each) => verdicts.has(each))) {
  const box = make("input", { type: "checkbox", name: "verdict", value: verdict });
  document.getElementById("verdicts").append(coloured(make("label", {}, box, verdict + " " + verdicts.get(verdict)), verdict));
  document.getElementById("bar").append(coloured(make("span", { style: "flex: " + verdicts.get(verdict) }), verdict));
}
for (const name of ["group", "opcode", "llc", "run", "reached"]) {
  const counts = [...tally(KEYS[name])].sort();
  form.elements[name].append(...counts.map(([value, size]) => make("option", { value }, value + " (" + size + ")")));
  form.elements[name].hidden = counts.length === 0;
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  filter(query);
  history.replaceState(null, "", "#" + query);
});
more.addEventListener("click", showMore);
addEventListener("hashchange", readAddress);
readAddress();
`;
