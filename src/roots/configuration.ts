import { basename, dirname, resolve } from "node:path";
import { fromTop, leavesTop } from "../git/paths.ts";
import type { SourceFile } from "../hcl/source.ts";
import { code, type Prose, type RuleName } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { treeMatcher } from "../settings/folder-patterns.ts";
import type { Options } from "../settings/options.ts";
import type { Config } from "../settings/schema.ts";
import { type Checkout, realPath } from "./checkout.ts";

const DEFAULT_FILES = [".plangate.yml", ".plangate.yaml"] as const;
const GATE_SETTINGS = [
  "rules",
  "exclude",
  "discover",
  "fail-on-severity",
  "warn-only",
  "only-new",
  "values",
  "protect",
  "expendable",
  "providers",
] as const;

export interface Configuration {
  /** From the top. */
  readonly path: string;
  /** The work tree's config. It gives the roots' inputs, since those change along with their code. */
  readonly head: Config;
  /** The base's config, or with no base the work tree's. It says what blocks, so that no change can excuse itself. */
  readonly gate: Config;
  readonly isExcluded: (path: string) => boolean;
  /** What a reviewer should know of the difference between the two. */
  readonly remark: Prose | undefined;
}

/** The names that a config file may use. A command that runs no rule gives a function, so that it need not load them. */
export type RuleNames = readonly RuleName[] | (() => Promise<readonly RuleName[]>);

async function parse(file: SourceFile | undefined, ruleNames: RuleNames): Promise<Config> {
  if (!file) return {};
  // The YAML parser takes a while to load, and most repositories have no config file.
  const { parseConfig } = await import("../settings/config-file.ts");
  return parseConfig(file, typeof ruleNames === "function" ? await ruleNames() : ruleNames);
}

function describeDifference(head: Config, gate: Config): Prose | undefined {
  const changed = GATE_SETTINGS.filter((name) => JSON.stringify(head[name]) !== JSON.stringify(gate[name]));
  if (changed.length === 0) return undefined;
  const names = changed.map(code).join(", ");
  return `The change to ${names} takes effect once it is merged. Until then, the base's config decides what blocks.`;
}

export async function loadConfiguration(
  { top, head, base }: Checkout,
  options: Options,
  ruleNames: RuleNames,
): Promise<Configuration> {
  const named = options.configFile === undefined ? undefined : resolve(options.cwd, options.configFile);
  // The file itself may be a link, and the base must be asked for the link's name and not for its present target.
  const paths = named ? [fromTop(top, resolve(realPath(dirname(named)), basename(named)))] : DEFAULT_FILES;
  const [file, twin] = paths.flatMap((path) => head.sources.read(path) ?? []);
  if (file && twin) throw new Refusal(`Both ${code(file.path)} and ${code(twin.path)} exist. Keep one of them.`);
  const path = file?.path ?? paths[0];
  if (named && !file) throw new Refusal(`The config file ${code(path)} does not exist. Check its path.`);

  if (!leavesTop(path) && leavesTop(head.layout.real(path))) {
    throw new Refusal(`${code(path)} is a link that leaves the repository. Put the file itself there.`);
  }

  const headConfig = await parse(file, ruleNames);
  const baseFile = base && !leavesTop(path) ? paths.map((path) => base.sources.read(path)).find(Boolean) : undefined;
  const withGate = (gate: Config, remark = describeDifference(headConfig, gate)): Configuration => ({
    path: (file ?? baseFile)?.path ?? path,
    head: headConfig,
    gate,
    isExcluded: treeMatcher(gate.exclude ?? []),
    remark,
  });
  if (!base || leavesTop(path)) return withGate(headConfig);
  try {
    return withGate(baseFile?.text === file?.text ? headConfig : await parse(baseFile, ruleNames));
  } catch (error) {
    // The pull request that mends a broken config file has to be able to pass.
    if (!(error instanceof Refusal)) throw error;
    return withGate({}, `The base's config file is not valid, so the defaults decide what blocks. ${error.message}`);
  }
}
