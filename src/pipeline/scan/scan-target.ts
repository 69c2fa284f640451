import { join } from "node:path";
import { OutOfSteps } from "../../eval/scope.ts";
import { ParseError } from "../../hcl/source.ts";
import { mayShortCircuit } from "../../modules/required-version.ts";
import { type ModuleNode, subtree } from "../../modules/tree.ts";
import { NO_SECRETS } from "../../redaction/secrets.ts";
import { fileAndLine, type Finding, type Prose } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import { rootName, type RootReport } from "../../report/report.ts";
import { isExampleFolder } from "../../roots/example-folders.ts";
import type { Examples } from "../../roots/example-inputs.ts";
import { confined, loadBaseSource, loadRootSource, suppliedTo } from "../../roots/root-source.ts";
import type { Revisions, Target } from "../../roots/target.ts";
import type { RuleClaim, RuleInputs } from "../../rules/rule.ts";
import { currentModules } from "../../runner/current-modules.ts";
import type { Options } from "../../settings/options.ts";
import { describeFailure } from "../failure.ts";
import type { TargetResult } from "../pipeline.ts";
import { runRules, withUnfinishedNoted } from "../run-rules.ts";
import { callsNotInstalled, distinctPlaces, notesOnUntried } from "./untried-notes.ts";

function notesOnEmptyFolders(tree: ModuleNode): Prose[] {
  const empty = subtree(tree).flatMap(({ module }) => (module.files.length === 0 ? [module.folder] : []));
  if (empty.length === 0) return [];
  return [`A module call names ${names(empty)}, where there are no Terraform files, so its outputs are unknown.`];
}

const noteOnUnparsedExample = ({ range, message }: ParseError): Prose =>
  `${fileAndLine(range)} has a syntax error, so its inputs are not tried: ${message}`;

/** What the roots of one scan share. */
export interface ScanContext {
  readonly revisions: Revisions;
  readonly env: Options["env"];
  readonly examples?: Examples;
  readonly searchedFolders?: RuleInputs["source"]["searchedFolders"];
}

/**
 * Runs the rules that need only the source on one root. Never throws.
 *
 * @param engineFolder where an engine may have installed the root's modules
 */
export function scanTarget(
  target: Target,
  { revisions, env, examples: allExamples, searchedFolders }: ScanContext,
  engineFolder = join(revisions.top, target.path),
): TargetResult {
  const { path, environment, tool, workspace } = target;
  const result = (outcome: Omit<RootReport, "path">, claims: readonly RuleClaim[] = []): TargetResult => ({
    root: { path, ...(environment !== undefined && { environment }), ...outcome },
    findings: claims.map(({ finding }): Finding => ({
      ...finding,
      roots: [rootName(target)],
      proof: "unchecked",
      proofReason: "A scan runs no engine.",
    })),
    // A scan shows no plan, and the evaluator keeps each secret input out of what the rules say.
    secrets: NO_SECRETS,
  });
  const unreadable = (errors: readonly ParseError[]): TargetResult => {
    const limit = errors.find(({ kind }) => kind === "limit");
    if (!limit) return result({ status: "failed", notes: [] }, runRules("errors", { unparsed: errors }).claims);
    const error = `${fileAndLine(limit.range)}: ${limit.message}`;
    return result({ status: "error", error, notes: [] });
  };

  try {
    const supplied = suppliedTo(target, path, env, revisions);
    const loader = revisions.head(tool);
    const installed = currentModules(engineFolder, loader.load(path), loader);
    const found = isExampleFolder(path, true) ? undefined : allExamples?.of(loader.load(path), loader);
    const { examples, unparsed = [] } = found ?? {};
    const head = { ...confined(loadRootSource(loader, path, supplied, installed), revisions.top), examples };
    const errors = new Set(subtree(head.tree).flatMap(({ module, downloaded }) => (downloaded ? [] : module.errors)));
    if (errors.size > 0) return unreadable([...errors]);
    const baseLoader = revisions.base?.(tool);
    const before =
      baseLoader && loadBaseSource(head, baseLoader, revisions.formerFolder(path, tool), supplied, installed);
    const base = before && { ...before, examples };
    const shortCircuits = mayShortCircuit(head.tree.module, tool);
    const results = runRules("source", { head, base, workspace, shortCircuits, isScan: true, searchedFolders });
    const untried = distinctPlaces([...callsNotInstalled(head.tree), ...results.untried]);
    const notes = [
      ...notesOnEmptyFolders(head.tree),
      ...unparsed.map(noteOnUnparsedExample),
      ...notesOnUntried(untried),
    ];
    return result({ status: "scanned", ...(untried.length > 0 && { untried }), notes }, withUnfinishedNoted(results));
  } catch (error) {
    if (error instanceof ParseError) return unreadable([error]);
    if (error instanceof OutOfSteps)
      return unreadable([new ParseError("This value is too costly to evaluate. Simplify it.", error.range, "limit")]);
    return result({ status: "error", error: describeFailure(error), notes: [] });
  }
}
