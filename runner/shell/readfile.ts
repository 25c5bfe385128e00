// `%{readfile:PATH}`, which is expanded as its command is about to run, since an earlier one writes the file.
import { InputError } from "../../support/diagnostics.ts";
import { readSource } from "../../support/files.ts";
import type { Command, Word } from "../script/pipelines.ts";
import { ShellError } from "./state.ts";

export const READFILE = /%\{readfile:([^}]*)\}/g;

export function withFilesRead(command: Command, cwd: string): Command {
  function expand(word: Word): Word {
    if (!word.text.includes("%{readfile:")) return word;
    return { text: word.text.replace(READFILE, (_, path: string) => readSource(path, cwd).text) };
  }
  try {
    return {
      words: command.words.map(expand),
      redirects: command.redirects.map(({ operator, target }) => ({ operator, target: expand(target) })),
    };
  } catch (error) {
    throw error instanceof InputError ? new ShellError(`%{readfile:…}: ${error.message}`) : error;
  }
}
