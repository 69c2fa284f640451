import pLimit from "p-limit";
import { ParseError } from "../../hcl/source.ts";
import { missingCalls, subtree } from "../../modules/tree.ts";
import { NO_SECRETS } from "../../redaction/secrets.ts";
import { code } from "../../report/finding.ts";
import { Refusal } from "../../report/refusal.ts";
import { rootName } from "../../report/report.ts";
import type { Target } from "../../roots/target.ts";
import { withEarlyVariables } from "../../runner/early-variables.ts";
import { prepareRoot } from "../../runner/prepare.ts";
import type { Run } from "../../runner/run.ts";
import { inRepositoryTerms, startEngine } from "../../runner/start-engine.ts";
import { withRun } from "../../runner/with-run.ts";
import type { Options } from "../../settings/options.ts";
import { whyUnchecked } from "../check/why-unchecked.ts";
import type { TargetResult } from "../pipeline.ts";
import { planSettingsFor } from "../plan-settings.ts";
import { type ScanContext, scanTarget } from "./scan-target.ts";

/** Gives the folder in which the engine has put the target's modules. Nothing if there are none to download. */
async function fetchModules(target: Target, run: Run): Promise<string | undefined> {
  const prepared = prepareRoot({ ...target, terragrunt: false }, run);
  const { tree } = prepared.localSource;
  // A file that does not parse is reported by the scan itself.
  if (missingCalls(tree).length === 0 || subtree(tree).some(({ module }) => module.errors.length > 0)) return undefined;
  run.settings.progress(`${rootName(target)}: downloading modules`);
  const root = startEngine(prepared);
  const engine = await withEarlyVariables(root, () => root.engine.version());
  const [error] = inRepositoryTerms(root, await engine.getModules(run.settings.initEnv));
  if (!error) return root.copy.pathOf(target.path);
  // The engine's detail quotes the source, which may hold a token.
  const place = error.file === undefined ? "" : ` at ${code(`${error.file}:${error.line ?? 1}`)}`;
  throw new Refusal(
    `The modules could not be downloaded: ${code(error.summary)}${place}. Run ${code(`${target.tool} get`)} in that folder to see why. For a private module, give its credentials with ${code("--init-env")}.`,
  );
}

async function fetchAndScan(target: Target, context: ScanContext, run: Run): Promise<TargetResult> {
  try {
    return scanTarget(target, context, await fetchModules(target, run));
  } catch (error) {
    if (error instanceof ParseError) return scanTarget(target, context);
    const { path, environment } = target;
    const root = { path, environment, status: "error" as const, error: whyUnchecked(error), notes: [] };
    return { root, findings: [], secrets: NO_SECRETS };
  }
}

/** Scans each target with the modules that the engine downloads into a private copy of it. */
export function scanWithDownloads(
  targets: readonly Target[],
  context: ScanContext,
  options: Options,
): Promise<TargetResult[]> {
  const settings = planSettingsFor([], options);
  return withRun(context.revisions, settings, (run) =>
    pLimit(settings.parallelism).map(targets, (target) => fetchAndScan(target, context, run)),
  );
}
