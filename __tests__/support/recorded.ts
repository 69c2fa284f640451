// Runs the rules on what a real engine printed for a pull request. RECORD=1 runs the engine again.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, editsByFile } from "../../src/edits/apply.ts";
import { type Diagnostic, parseJsonDiagnostics, parseTextDiagnostics } from "../../src/engine/diagnostics.ts";
import { parsePlan } from "../../src/engine/plan.ts";
import { parseState } from "../../src/engine/state.ts";
import { ModuleLoader } from "../../src/modules/module.ts";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { readsToRepeat, runRulesOnChanges, runRulesOnPlan, withUnfinishedNoted } from "../../src/pipeline/run-rules.ts";
import { NO_SECRETS } from "../../src/redaction/secrets.ts";
import type { UnprovedFinding } from "../../src/report/finding.ts";
import { loadBaseSource, loadRootSource } from "../../src/roots/root-source.ts";
import { joinSourcesToPlan, readSavedPlan } from "../../src/runner/read-plan.ts";
import { PROJECT, stage, TERRAFORM } from "./lab.ts";
import { memorySources, NOTHING_SUPPLIED } from "./memory.ts";

export interface Scenario {
  base: Record<string, string>;
  head?: Record<string, string>;
  drift?: string;
  engine?: string;
}

export const PLAN_FIXTURES = join(PROJECT, "__tests__/fixtures/plans");

/** The content of a fixture in `PLAN_FIXTURES`. */
export type Recording = ReturnType<typeof record> & { readonly scenario?: Scenario };

function record(scenario: Scenario) {
  const repository = stage(scenario);
  const isOld = scenario.engine?.startsWith("terraform-0.");
  repository.engine("init");
  const state = existsSync(join(repository.cwd, "terraform.tfstate")) ? repository.read("terraform.tfstate") : "";
  const plan = (file: string) => {
    const { stdout, stderr } = repository.engine("plan", isOld ? "-no-color" : "-json", `-out=${file}`);
    const shown = repository.engine("show", "-json", file);
    // The rules read neither of these two, and they are most of the size.
    const json = shown.status === 0 ? { ...JSON.parse(shown.stdout), configuration: {}, planned_values: {} } : null;
    return { json, stdout: stdout.split("\n").filter((line) => line.includes('"@level":"error"')), stderr };
  };
  const first = plan("first.tfplan");
  const readsProgram = JSON.stringify(scenario).includes("external");
  return { state: state && JSON.parse(state), ...first, second: readsProgram ? plan("second.tfplan").json : null };
}

/** A root as the rules see it. `name` is that of its fixture. A file with "untracked" in its name counts as that. */
export async function recordedRoot(name: string, scenario: Scenario) {
  const file = join(PLAN_FIXTURES, `${name.replace(/\W+/g, "-").toLowerCase()}.json`);
  const recordedFrom = createHash("sha256").update(JSON.stringify(scenario)).digest("hex");
  const isCurrent = existsSync(file) && JSON.parse(readFileSync(file, "utf8")).recordedFrom === recordedFrom;
  if (!isCurrent && !process.env.RECORD)
    throw new Error(`${file} is not of this scenario. Run the test with RECORD=1.`);
  if (!isCurrent)
    writeFileSync(
      file,
      `${JSON.stringify({ recordedFrom, scenario, engine: scenario.engine ?? TERRAFORM, ...record(scenario) })}\n`,
    );
  return loadRecordedRoot(JSON.parse(readFileSync(file, "utf8")), scenario);
}

/** Joins `recording` to the files of `scenario`. `relocateError` adjusts the position of each recorded error. */
export async function loadRecordedRoot(
  recording: Recording,
  scenario: Scenario,
  relocateError = (error: Diagnostic): Diagnostic => error,
) {
  const { state, json, stdout, stderr, second } = recording;
  const errors = [...parseJsonDiagnostics(stdout.join("\n")), ...parseTextDiagnostics(stderr)].map(relocateError);
  const loader = (files: Record<string, string>) => new ModuleLoader(memorySources(files), "terraform");
  const isTracked = (path: string) => !path.includes("untracked");
  const supplied = { ...NOTHING_SUPPLIED, isPrivate: (path: string) => !isTracked(path) };
  const head = loadRootSource(loader({ ...scenario.base, ...scenario.head }), ".", supplied);
  const base = loadBaseSource(head, loader(scenario.base), ".", supplied);
  const engine = {
    show: async () => (json ? parsePlan(JSON.stringify(json)) : undefined),
    storedState: async () => parseState(state ? JSON.stringify(state) : ""),
  };
  const saved = await readSavedPlan(engine, "first.tfplan", errors.length > 0);
  const changed = Object.keys(scenario.head ?? {}).filter((path) => scenario.head?.[path] !== scenario.base[path]);
  const repository = { changed, changesSettings: false, isTracked };
  const root = joinSourcesToPlan({ head, base, workspace: "default", shortCircuits: true, repository }, saved, errors);
  return {
    root,
    secondReads: second && readsToRepeat(root).length > 0 ? parsePlan(JSON.stringify(second)).reads : undefined,
  };
}

export async function findingsOf(name: string, scenario: Scenario) {
  const results = runRulesOnPlan(await recordedRoot(name, scenario), NO_SECRETS);
  return withUnfinishedNoted(results).map(({ finding }) => finding);
}

/** Runs the rules that work from the traced changes of a plan. */
export async function findChangeFindings(name: string, scenario: Scenario, showsValues = true) {
  const { root } = await recordedRoot(name, scenario);
  const results = runRulesOnChanges({ root, changes: planChangesOf(root).analyzed, showsValues });
  return withUnfinishedNoted(results).map(({ finding }) => finding);
}

/** Each error and warning as "severity rule file:line". */
export const summary = (drafts: readonly UnprovedFinding[]) =>
  drafts
    .filter(({ severity }) => severity !== "notice")
    .map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);

/** The files that a fix changes, as they become. */
export const fixedFiles = ({ base, head }: Scenario, draft: UnprovedFinding | undefined) =>
  Object.fromEntries(
    [...editsByFile(draft?.fix?.edits ?? [])].map(([path, edits]) => [
      path,
      applyEdits({ ...base, ...head }[path] ?? "", edits),
    ]),
  );

export { changing } from "./changing.ts";
