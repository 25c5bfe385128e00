// A function's body, in two steps: its block headers, which YAML fields and branches may name, then the rest.
import type { Block, BlockAttributes, LiveIn } from "../block.ts";
import { guessSuccessors, normalizeProbabilities } from "../control-flow.ts";
import { Flag } from "../flags.ts";
import type { ScalarNode } from "../yaml/read.ts";
import { parseInstruction } from "./instruction.ts";
import { Lexer } from "./lexer.ts";
import { parseAlignment } from "./memory.ts";
import type { Scope } from "./scope.ts";

/** `bb.` at the start of a line. The look-behind comes last, so that the search can skip to each `bb.`. */
const LABEL = /bb\.(?<=^[ \t]*bb\.)/gm;
const ALL_LANES = 2n ** 64n - 1n;

/** Creates the blocks, and returns what fills them. */
export function declareBlocks(body: ScalarNode, scope: Scope): () => void {
  const lexer = new Lexer(scope.file, body);
  while (lexer.take("newline"));
  if (!lexer.is("end") && !lexer.is("label")) lexer.fail("expected a basic block definition before instructions");
  const contentStarts: number[] = [];
  for (LABEL.lastIndex = 0; LABEL.test(body.text); ) {
    const start = LABEL.lastIndex - "bb.".length;
    if (start !== lexer.start) lexer.seek(start);
    parseHeader(lexer, scope);
    contentStarts.push(lexer.kind === "newline" ? lexer.end : lexer.start);
  }
  return () => {
    const { blocks } = scope.fn;
    for (const [index, block] of blocks.entries()) {
      lexer.seek(contentStarts[index]);
      const statesSuccessors = parseLists(lexer, scope, block);
      parseInstructions(lexer, scope, block);
      if (!statesSuccessors) addEdges(block, guessSuccessors(block, blocks.at(index + 1)), []);
    }
  };
}

/** A missing weight is unknown. */
function addEdges(block: Block, successors: readonly Block[], weights: readonly (number | undefined)[]): void {
  for (const [index, probability] of normalizeProbabilities(successors.map((_, at) => weights[at])).entries()) {
    block.addSuccessor(successors[index], probability);
  }
}

function parseHeader(lexer: Lexer, scope: Scope): void {
  const { fn } = scope;
  const { number, name, start } = lexer;
  const block = fn.createBlock();
  lexer.next();
  if (lexer.take("(")) {
    lexer.list(() => Object.assign(block.attributes, parseAttribute(lexer, scope)));
    lexer.expect(")");
  }
  lexer.expect(":");
  if (name) {
    block.attributes.irBlock =
      fn.ir.blocks.get(name) ?? lexer.fail(`basic block '${name}' is not defined in the function '${fn.name}'`, start);
  }
  if (scope.blocks.has(number)) lexer.fail(`redefinition of machine basic block with id #${number}`, start);
  scope.blocks.set(number, block);
}

function parseAttribute(lexer: Lexer, scope: Scope): BlockAttributes {
  if (lexer.is("%ir-block")) return { irBlock: scope.irBlock(lexer, "") };
  if (lexer.takeWord("machine-block-address-taken")) return { machineAddressTaken: true };
  if (lexer.takeWord("landing-pad")) return { isLandingPad: true };
  if (lexer.takeWord("inlineasm-br-indirect-target")) return { isInlineAsmBrTarget: true };
  if (lexer.takeWord("ehfunclet-entry")) return { isFuncletEntry: true };
  if (lexer.takeWord("ehscope-entry")) return { isScopeEntry: true };
  if (lexer.takeWord("align")) return { align: parseAlignment(lexer) };
  if (lexer.takeWord("call-frame-size")) return { callFrameSize: lexer.unsigned32("Unknown call frame size") };
  if (lexer.takeWord("ir-block-address-taken")) {
    return { irAddressTaken: scope.irBlock(lexer, "expected basic block after 'ir_block_address_taken'") };
  }
  if (lexer.takeWord("bbsections")) {
    const isNamed = lexer.isWord("Exception") || lexer.isWord("Cold");
    return { section: isNamed ? lexer.expect("word") : String(lexer.unsigned32("Unknown Section ID")) };
  }
  if (!lexer.takeWord("bb_id")) return {};
  const base = lexer.unsigned32("Unknown BB ID");
  const clone = lexer.is("integer") ? lexer.unsigned32("Unknown Clone ID") : 0;
  return { id: clone ? `${base} ${clone}` : String(base) };
}

/** The `successors:` and `liveins:` lines. Returns whether there was one of the first. */
function parseLists(lexer: Lexer, scope: Scope, block: Block): boolean {
  let statesSuccessors = false;
  for (;;) {
    while (lexer.kind === "newline") lexer.next();
    const isSuccessors = lexer.name === "successors";
    if (!(isSuccessors || lexer.name === "liveins") || !lexer.take("word")) return statesSuccessors;
    statesSuccessors ||= isSuccessors;
    lexer.expect(":");
    if (lexer.atLineEnd) continue;
    if (isSuccessors) parseSuccessors(lexer, scope, block);
    else lexer.list(() => block.liveIns.push(parseLiveIn(lexer, scope)));
    if (!lexer.atLineEnd) lexer.fail("expected line break at the end of a list");
  }
}

function parseSuccessors(lexer: Lexer, scope: Scope, block: Block): void {
  const successors = block.successors;
  const weights = block.edges.map((edge) => edge.probability);
  for (const earlier of successors) block.removeSuccessor(earlier);
  lexer.list(() => {
    successors.push(scope.block(lexer));
    const hasWeight = lexer.take("(");
    const weight = hasWeight ? lexer.unsigned32("expected an integer literal after '('") : 0;
    if (hasWeight) lexer.expect(")");
    weights.push(weight === 0xffffffff ? undefined : weight);
  });
  addEdges(block, successors, weights);
}

function parseLiveIn(lexer: Lexer, scope: Scope): LiveIn {
  const register = scope.physical(lexer);
  if (!lexer.take(":")) return { register };
  const laneMask = lexer.unsigned(64, "expected a lane mask");
  return laneMask === ALL_LANES ? { register } : { register, laneMask };
}

function parseInstructions(lexer: Lexer, scope: Scope, block: Block): void {
  let inBundle = false;
  for (let kind; (kind = lexer.kind) !== "label" && kind !== "end"; ) {
    if (kind === "newline") lexer.next();
    else if (kind === "}") {
      if (!inBundle) lexer.fail("extraneous closing brace ('}')");
      inBundle = false;
      lexer.next();
    } else if (inBundle) {
      block.last?.setFlags(block.last.flags | Flag.BundledWithNext);
      block.insert(parseInstruction(lexer, scope, Flag.BundledWithPrevious));
      if (lexer.is("{")) lexer.fail("nested instruction bundles are not allowed");
    } else {
      block.insert(parseInstruction(lexer, scope, 0));
      inBundle = lexer.take("{");
    }
  }
  if (inBundle) lexer.fail("expected '}'");
  if (!lexer.is("label")) return;
  const lineStart = lexer.text.lastIndexOf("\n", lexer.start) + 1;
  if (lexer.text.slice(lineStart, lexer.start).trim() !== "") {
    lexer.fail("basic block definition should be located at the start of the line");
  }
}
