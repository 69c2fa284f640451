import { posix } from "node:path";
import type { Tool } from "../modules/files.ts";
import type { Finding, Place, UnprovedFinding } from "../report/finding.ts";
import { type Report, rootName } from "../report/report.ts";
import type { FolderLayout } from "../roots/layout.ts";
import type { Revisions, Target } from "../roots/target.ts";
import { ruleNamed, RULES, worksFrom } from "../rules/index.ts";
import { isIgnorable, type UnusedIgnore } from "../rules/rule.ts";
import { type Ignore, ignoresIn } from "./ignore-comments.ts";
import { formatReason } from "./loss-acknowledgements.ts";
import { type ComparedIgnore, getIgnoreScope, isInputsFile, listIgnoreScopes, readIgnores } from "./read-ignores.ts";

/** An ignore comment, with the checked roots that reach it. */
interface ReachedIgnore extends ComparedIgnore {
  readonly roots: string[];
}

function isValid({ rule: name, reason }: Ignore): boolean {
  const rule = ruleNamed(name);
  return rule !== undefined && isIgnorable(rule) && reason !== "";
}

const coversPlace = (ignore: Ignore, { file, line }: Place): boolean =>
  ignore.file === file && ignore.covers[0] <= line && line <= ignore.covers[1];

const applies = (ignore: Ignore, finding: UnprovedFinding): boolean =>
  ignore.rule === finding.rule && coversPlace(ignore, finding) && isValid(ignore);

/** A comment that stayed in the source would hide every later loss. It may also stand in the place of a deleted block. */
function commentsOnLoss(finding: UnprovedFinding, commentsNear: (place: Place) => ReachedIgnore[]): ReachedIgnore[] {
  const commentsAt = (place: Place): ReachedIgnore[] =>
    commentsNear(place).filter(({ ignore, added }) => {
      const isAtLocation = coversPlace(ignore, place) || (ignore.file === place.file && ignore.line === place.line);
      return (
        isAtLocation &&
        ignore.address === undefined &&
        added === true &&
        ignore.rule === finding.rule &&
        isValid(ignore)
      );
    });
  // The cause may lie where no comment can stand, as in a JSON file. Then each resource needs one.
  const atResources = (finding.alsoAt ?? []).map(commentsAt);
  return finding.needsLabel
    ? []
    : [...commentsAt(finding), ...(atResources.every(({ length }) => length > 0) ? atResources.flat() : [])];
}

const toolOf = ({ file }: Place): Tool => (file.endsWith(".tofu") ? "tofu" : "terraform");

export function isIgnoredByComment(finding: UnprovedFinding, { head }: Revisions): boolean {
  const ignores = ignoresIn(head(toolOf(finding)).load(posix.dirname(finding.file)));
  return !finding.failsPlan && ignores.some((ignore) => applies(ignore, finding));
}

export interface IgnoresApplied {
  /** Those that a comment waives are marked. */
  readonly findings: readonly Finding[];
  readonly unused: readonly { readonly ignore: UnusedIgnore; readonly roots: readonly string[] }[];
}

export interface IgnoreContext {
  readonly mode: Report["mode"];
  readonly revisions: Revisions;
  readonly layout: FolderLayout;
  /** Those that were checked to the end. Of the others, nobody can say which ignores they need. */
  readonly checked: readonly Target[];
}

export function applyIgnores(
  findings: readonly Finding[],
  { mode, revisions, layout, checked }: IgnoreContext,
): IgnoresApplied {
  const byPath = new Map<string, ReachedIgnore[]>();
  const ignoresOf = (named: string, tool: Tool): ReachedIgnore[] => {
    const comments =
      byPath.get(named) ?? readIgnores(named, tool, revisions).map((comment) => ({ ...comment, roots: [] }));
    byPath.set(named, comments);
    return comments;
  };
  for (const target of checked) {
    for (const scope of listIgnoreScopes(target, layout)) {
      for (const { roots } of ignoresOf(scope, target.tool)) roots.push(rootName(target));
    }
  }

  const commentsNear = (place: Place): ReachedIgnore[] => ignoresOf(getIgnoreScope(place.file), toolOf(place));
  const matched = new Map<ReachedIgnore, Finding[]>();
  const waived = findings.map((finding) => {
    const comments = worksFrom(finding.rule, "loss")
      ? commentsOnLoss(finding, commentsNear)
      : commentsNear(finding).filter(({ ignore }) => applies(ignore, finding));
    // A comment in a var file that the engine loads automatically is reached through the findings in that file.
    if (isInputsFile(finding.file))
      for (const { roots } of commentsNear(finding))
        roots.push(...finding.roots.filter((root) => !roots.includes(root)));
    for (const comment of comments) matched.set(comment, [...(matched.get(comment) ?? []), finding]);
    const nearest = comments.at(-1);
    if (!nearest || finding.failsPlan || finding.ignored) return finding;
    return { ...finding, ignored: { by: "comment" as const, reason: nearest.ignore.reason, added: nearest.added } };
  });

  // A comment that names an address was applied to single losses, before they were grouped into findings.
  const appliedReasons = new Set(findings.map(({ ignored }) => ignored?.reason));
  const unused = [...byPath.values()].flat().flatMap((comment) => {
    const { ignore, added, roots } = comment;
    if (added === true && appliedReasons.has(formatReason(comment))) return [];
    const wasTried = mode === "check" || worksFrom(ignore.rule, "source") || !isValid(ignore);
    const found = matched.get(comment);
    const isIdle = found ? found.every(({ failsPlan }) => failsPlan) : wasTried && roots.length > 0;
    if (!isIdle) return [];
    const unusedIgnore = { ...ignore, added, coversFailure: found !== undefined, knownRules: RULES };
    return { ignore: unusedIgnore, roots: found?.[0]?.roots ?? roots };
  });
  return { findings: waived, unused };
}
