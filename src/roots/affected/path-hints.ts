import { joinPath } from "../../git/paths.ts";
import type { SourceFile } from "../../hcl/source.ts";
import type { Sources } from "../../modules/sources.ts";
import {
  canTemplateReadFiles,
  FILE_ARGUMENTS,
  FILE_FUNCTIONS,
  FOLDER_ARGUMENTS,
  TEMPLATE_FUNCTION,
} from "./path-mentions.ts";

/** What a module's text alone says of the paths that it names. It errs on the side of too many. */
export interface PathHints {
  /** Files that are spelled out in full, from the top. */
  readonly spelled: readonly string[];
  /** It may name others, which only a parse can tell. */
  readonly isOpen: boolean;
}

const SPELLED = new RegExp(String.raw`\b(${FILE_FUNCTIONS})\(\s*"\$\{path\.module\}/([^"$%\\\n]*)"\s*(?=[,)])`, "g");

/** A module's or a provider's source, where it is usually written: first in its block. */
const NOT_A_FILE = /\b(?:module\s+"[^"\n]*"\s*\{\s*source\s*=\s*"[^"$\n]*"|source\s*=\s*"[\w-]+\/[\w-]+"\s*version\b)/g;

/** What follows a comment only a parse can tell, so a word before one counts as a mention. */
const COMMENT_START = String.raw`#|/[/*]`;

const OTHER_MENTION = new RegExp(
  [
    String.raw`\bpath\s*(?:${COMMENT_START}|\.\s*(?:module|root|cwd|${COMMENT_START}))`,
    String.raw`\b(?:${FILE_FUNCTIONS}|fileset)\s*(?:\(|${COMMENT_START})`,
    String.raw`\b(?:${FOLDER_ARGUMENTS}|${FILE_ARGUMENTS})"?\s*(?:[=:]|/\*)`,
    String.raw`["'\s]\.\.?[/\\]`,
  ].join("|"),
);

/** Lets most roots be ruled out without a parse. */
export function pathHintsOf(sources: Sources, folder: string, files: readonly SourceFile[]): PathHints {
  const texts = files.map(({ text }) => text).filter((text) => OTHER_MENTION.test(text));
  const calls = texts.flatMap((text) =>
    [...text.matchAll(SPELLED)].map(([, name = "", path = ""]) => ({ name, path: joinPath(folder, path) })),
  );
  return {
    spelled: calls.map(({ path }) => path),
    isOpen:
      texts.some((text) => OTHER_MENTION.test(text.replace(SPELLED, "").replace(NOT_A_FILE, ""))) ||
      calls.some(
        ({ name, path }) => TEMPLATE_FUNCTION.test(name) && canTemplateReadFiles(sources.read(path)?.text ?? ""),
      ),
  };
}
