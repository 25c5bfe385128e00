import type { TargetAssembly } from "mirlit/target";
import { BEFORE_FIRST_BLOCK } from "../common-assembly.ts";

const AFTER_CODE = String.raw`^\s*\.(?:cfi_endproc|globl|comm|section|subsection)`;

/** A mnemonic and its operands, then a comment that says where each lane comes from. */
const shuffleOf = (lanes: string): RegExp =>
  new RegExp(String.raw`^( *\w+) [^#\n]+#+ ((?:mem|[xyz]mm\d+)(?: \{%k\d+\}(?: \{z\})?)? = ${lanes})$`);
const ONLY_THE_COMMENT = "$1 {{.*#+}} $2";

export default {
  skip: BEFORE_FIRST_BLOCK,
  end: new RegExp(AFTER_CODE),
  variants: [{ objectFormats: ["elf"], end: new RegExp(String.raw`${AFTER_CODE}|^\.Lfunc_end\d+:`) }],
  scrubs: [
    { find: shuffleOf(".*"), put: ONLY_THE_COMMENT, without: "--no_x86_scrub_mem_shuffle" },
    { find: shuffleOf("(?!.*mem).*"), put: ONLY_THE_COMMENT, with: "--no_x86_scrub_mem_shuffle" },
    { find: /-?\d+\(%([er])[sb]p\)(?=.*(?:Spill|Reload)$)(.*)/, put: "{{[-0-9]+}}(%$1{{[sb]}}p)$2" },
    { find: /\d+\(%([er]sp)\)/, put: "{{[0-9]+}}(%$1)", without: "--no_x86_scrub_sp" },
    { find: /[\w.]+\(%rip\)/, put: "{{.*}}(%rip)", with: "--x86_scrub_rip" },
    { find: /\.?LCPI\d+_\d+/, put: String.raw`{{\.?LCPI[0-9]+_[0-9]+}}` },
    { find: /ret[lq]/, put: "ret{{[l|q]}}", onlyToAgree: true },
    // Filters may leave such a comment on the first line.
    { find: /(?<![^]) *#+ kill:.*\n/, put: "" },
  ],
  registers: /(?<=[%$])(?:([xyz]?mm|k)\d+|(e)[a-z]{2}|r\d+([bwd]?)|r[a-z]{2})\b/,
} satisfies TargetAssembly;
