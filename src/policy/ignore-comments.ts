import { posix } from "node:path";
import { parseDocument } from "../hcl/parse.ts";
import { lastLineOf, lineOf, ParseError, type Range, type SourceFile, textOf } from "../hcl/source.ts";
import type { Body } from "../hcl/syntax.ts";
import type { Module, ModuleFile } from "../modules/module.ts";
import { worksFrom } from "../rules/index.ts";

/** One rule of a `plangate:ignore RULE reason` comment. */
export interface Ignore {
  readonly file: string;
  readonly line: number;
  /** As written: it may be empty, or no rule's name. */
  readonly rule: string;
  /** In a comment on a loss: the address pattern before the reason. Such a comment applies wherever it is located. */
  readonly address?: string;
  readonly reason: string;
  /** The lines whose findings it waives. */
  readonly covers: readonly [first: number, last: number];
  /** The same wherever the code moves within its module, and different on any other declaration. */
  readonly identity: string;
}

const DIRECTIVE = /^(?:#+|\/\/+|\/\*+)\s*plangate\s*:\s*ignore(?![\w-]):?\s*([\w-]+(?:\s*,\s*[\w-]+)*)?(.*)$/is;

/** `module.` or a resource type, or `*`; then all up to the first space that is outside an instance key. */
const LEADING_ADDRESS =
  /^`?((?:module\.|[a-z][\w-]*[_*][\w*-]*\.|\*[\w*-]*\.)(?:\["(?:[^"\\]|\\.)*"\]|[^\s`:,])+(?: \(deposed \w+\))?)`?(.*)$/s;

const normalizeReason = (text: string): string =>
  text
    .replace(/^[\s:,–—-]+/, "")
    .replace(/\s+/g, " ")
    .trim();

/** Splits `text`, which follows the name of `rule` in a comment, into an optional address and the reason. */
function parseArguments(rule: string, text: string): Pick<Ignore, "address" | "reason"> {
  const trimmed = text.replace(/\*\/$/, "").replace(/^[\s:–—-]+/, "");
  const [, address, reason = ""] = (worksFrom(rule, "loss") && LEADING_ADDRESS.exec(trimmed)) || [];
  return address === undefined ? { reason: normalizeReason(trimmed) } : { address, reason: normalizeReason(reason) };
}

/** The outermost block or argument that starts on a line. */
function startingAt(body: Body, line: number): Range | undefined {
  const own = [...body.blocks, ...body.attributes].find((item) => lineOf(item) === line);
  const around = body.blocks.find((block) => lineOf(block) < line && line <= lastLineOf(block));
  return own ?? (around && startingAt(around, line));
}

/**
 * Returns the line that each comment of `file` is about. A comment after code is about its own line, and any other is
 * about the next line of code.
 */
function computeSubjectLines({ source, document }: ModuleFile): Map<Range, number> {
  const lines = new Map<Range, number>();
  const nonSpace = /\S/g;
  let following: { readonly start: number; readonly codeLine: number } | undefined;
  for (const comment of document.comments.toReversed()) {
    nonSpace.lastIndex = comment.end;
    const nextOffset = nonSpace.exec(source.text)?.index ?? comment.end;
    const codeLine = following?.start === nextOffset ? following.codeLine : source.lineAt(nextOffset);
    const followsCode = source.text.slice(source.startOfLine(lineOf(comment)), comment.start).trim() !== "";
    lines.set(comment, followsCode ? lineOf(comment) : codeLine);
    following = { start: comment.start, codeLine };
  }
  return lines;
}

function ignoresInFile(file: ModuleFile): Ignore[] {
  const { source, document } = file;
  let subjectLines: Map<Range, number> | undefined;
  return document.comments.flatMap((comment) => {
    const directive = DIRECTIVE.exec(textOf(comment));
    if (!directive) return [];
    const [, rules = "", rest = ""] = directive;
    const first = (subjectLines ??= computeSubjectLines(file)).get(comment) ?? lineOf(comment);
    const item = startingAt(document, first);
    const holds = (range: Range): boolean => lineOf(range) <= first && first <= lastLineOf(range);
    const block = document.blocks.find(holds);
    const declaration = [block?.type, ...(block?.labels ?? []), (block ?? document).attributes.find(holds)?.name];
    return rules.split(",").map((name) => {
      const rule = name.trim().toLowerCase();
      const { address, reason } = parseArguments(rule, rest);
      return {
        file: source.path,
        line: lineOf(comment),
        rule,
        address,
        reason,
        covers: [first, item ? lastLineOf(item) : first] as const,
        identity: JSON.stringify([posix.dirname(source.path), declaration, rule, address, reason]),
      };
    });
  });
}

export const ignoresIn = ({ files }: Module): Ignore[] => files.flatMap(ignoresInFile);

/** Those of a var file or a Terragrunt file. One that does not parse has none. */
export function ignoresBeside(source: SourceFile | undefined): Ignore[] {
  try {
    return source ? ignoresInFile({ source, document: parseDocument(source) }) : [];
  } catch (error) {
    if (error instanceof ParseError) return [];
    throw error;
  }
}
