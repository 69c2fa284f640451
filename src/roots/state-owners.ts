import { OutOfSteps } from "../eval/scope.ts";
import { isWhollyKnown } from "../eval/value.ts";
import { ParseError } from "../hcl/source.ts";
import { ModuleLoader } from "../modules/module.ts";
import type { Sources } from "../modules/sources.ts";
import { rootName } from "../report/report.ts";
import type { Options } from "../settings/options.ts";
import { textSetting } from "./backend-settings.ts";
import { loadRootSource, suppliedTo } from "./root-source.ts";
import { targetMaker, withoutEnvironmentChoice } from "./root-targets.ts";
import type { Selection } from "./selection.ts";
import { differingSetting, type StateLocation } from "./state-location.ts";
import { stateLocationIn } from "./state-move.ts";
import { stateSettingsOf } from "./state-settings.ts";
import type { Target } from "./target.ts";
import { backendOfUnit } from "./terragrunt-state.ts";

/** Lists the other root modules of the repository that use the same state as `target`, by `rootName`. */
export type StateOwnerFinder = (target: Target) => string[];

/**
 * By backend type, the settings that together identify one state. If one is missing, the workflow or the environment
 * supplies it, and may give each root module another value. A backend that is not listed depends on a connection
 * that the source does not show.
 */
const IDENTIFYING_SETTINGS: ReadonlyMap<string, readonly string[]> = new Map([
  ["local", ["path"]],
  ["s3", ["bucket", "key"]],
  ["gcs", ["bucket"]],
  ["azurerm", ["storage_account_name", "container_name", "key"]],
  ["remote", ["organization", "name"]],
  ["http", ["address"]],
  ["consul", ["address", "path"]],
  ["pg", ["conn_str"]],
  ["cos", ["bucket"]],
  ["oss", ["bucket"]],
  ["oci", ["namespace", "bucket"]],
]);

/** Returns the state location of `target` in `sources`, or `undefined` if a part of it cannot be evaluated. */
export function findStateLocation(target: Target, sources: Sources, env: Options["env"]): StateLocation | undefined {
  try {
    const supplied = suppliedTo(target, target.path, env, { isTracked: () => true });
    const source = loadRootSource(new ModuleLoader(sources, target.tool), target.path, supplied);
    const world = { sources, top: "/", env: { ...env, ...target.env } };
    const unit = target.terragrunt ? { folder: target.path, backend: backendOfUnit(world, target.path) } : undefined;
    const stateSettings = stateSettingsOf({ ...target, env: world.env });
    const location = stateLocationIn(source, { ...stateSettings, workspace: supplied.workspace, unit });
    return [...location.values()].every(({ value }) => isWhollyKnown(value)) ? location : undefined;
  } catch (error) {
    if (error instanceof ParseError || error instanceof OutOfSteps) return undefined;
    throw error;
  }
}

const identifiesState = (location: StateLocation): boolean =>
  IDENTIFYING_SETTINGS.get(textSetting(location, "backend") ?? "")?.every((name) => textSetting(location, name)) ===
  true;

interface StateOwner {
  readonly target: Target;
  readonly location: StateLocation | undefined;
}

function listStateOwners({ allTargets, targets, checkout, configuration }: Selection, options: Options): StateOwner[] {
  const { sources, layout } = checkout.head;
  const locate = (target: Target, env: Options["env"]): StateOwner => ({
    target,
    location: findStateLocation(target, sources, env),
  });
  const listConfiguredTargets = targetMaker(configuration.head, layout, withoutEnvironmentChoice(options));
  // An environment that the pull request renames or removes is still planned, but gives up its state.
  const isConfigured = ({ path, environment }: Target): boolean =>
    environment === undefined || listConfiguredTargets(path).some((target) => target.environment === environment);
  const runsAllRoots = checkout.named.length === 0 && checkout.scope === ".";
  if (runsAllRoots)
    return allTargets()
      .filter(isConfigured)
      .map((target) => locate(target, options.env));

  // The backend settings and the workspace that this run is given apply only to the root modules that it names.
  const env = { ...options.env, TF_WORKSPACE: undefined, TF_CLI_ARGS: undefined, TF_CLI_ARGS_init: undefined };
  const selectedPaths = new Set(targets.map(({ path }) => path));
  const otherPaths = new Set(allTargets().flatMap(({ path }) => (selectedPaths.has(path) ? [] : path)));
  return [
    ...targets.filter(isConfigured).map((target) => locate(target, options.env)),
    ...[...otherPaths].flatMap(listConfiguredTargets).map((target) => locate(target, env)),
  ];
}

/** The returned function reads the other root modules at its first call, which most runs never make. */
export function createStateOwnerFinder(selection: Selection, options: Options): StateOwnerFinder {
  let owners: StateOwner[] | undefined;
  return (target) => {
    const location = findStateLocation(target, selection.checkout.head.sources, options.env);
    if (!location || !identifiesState(location)) return [];
    owners ??= listStateOwners(selection, options);
    const sharers = owners.filter(
      (owner) =>
        rootName(owner.target) !== rootName(target) &&
        owner.location &&
        differingSetting(location, owner.location) === undefined,
    );
    return [...new Set(sharers.map((owner) => rootName(owner.target)))];
  };
}
