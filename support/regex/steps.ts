// A pattern is searched for as a flat list of steps. Each regex is turned into steps once, and a check's list is
// only the concatenation of its pieces, so no check pays for compiling a regex of its own.
import { type Automaton, buildAutomaton } from "./automaton.ts";
import { type Anchor, type Branches, type ByteSet, type RegexNode, setOfByte } from "./tree.ts";

export type Step =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "run"; readonly set: ByteSet; readonly min: number; readonly max: number }
  | { readonly kind: "anchor"; readonly anchor: Anchor }
  | { readonly kind: "automaton"; readonly automaton: Automaton }
  | { readonly kind: "save"; readonly slot: number }
  | { readonly kind: "backreference"; readonly group: number };

/** Appends a step, joining text to text: the longer the text, the fewer places need a closer look. */
export function appendStep(steps: Step[], step: Step): void {
  const last = steps.length > 0 ? steps[steps.length - 1] : undefined;
  if (step.kind !== "text") steps.push(step);
  else if (last?.kind === "text") steps[steps.length - 1] = { kind: "text", text: last.text + step.text };
  else if (step.text !== "") steps.push(step);
}

/** For a regex with no back-references. Its own groups are not recorded. */
export function stepsOf(root: Branches): Step[] {
  const steps: Step[] = [];

  function addBranches(branches: Branches): void {
    if (branches.length === 1) branches[0].forEach(addNode);
    else steps.push({ kind: "automaton", automaton: buildAutomaton(branches) });
  }

  function addNode(node: RegexNode): void {
    if (node.kind === "byte") return appendStep(steps, { kind: "text", text: String.fromCharCode(node.code) });
    if (node.kind === "group") return addBranches(node.branches);
    if (node.kind === "anchor") return appendStep(steps, node);
    const { body, min, max } = node.kind === "repeat" ? node : { body: node, min: 1, max: 1 };
    if (body.kind === "set") steps.push({ kind: "run", set: body.set, min, max });
    else if (body.kind === "byte") steps.push({ kind: "run", set: setOfByte(body.code), min, max });
    else steps.push({ kind: "automaton", automaton: buildAutomaton([[node]]) });
  }

  addBranches(root);
  return steps;
}
