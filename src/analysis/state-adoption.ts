import { type Place, type Prose, startOf } from "../report/finding.ts";
import type { RootSources } from "../roots/root-source.ts";
import { stateLocationIn, stateMoveOf } from "../roots/state-move.ts";
import { unitFileIn } from "../roots/terragrunt-files.ts";
import { firstFileOf } from "./error-location.ts";

/** A root module starts to use a state that it did not use in the base. */
export interface StateAdoption {
  /** The setting that the pull request alters, in words. `undefined` if the root module or the environment is new. */
  readonly setting: Prose | undefined;
  /** That setting, or for a new root module the one that names its state. */
  readonly location: Place;
  /** False if no file has the setting, so that `location` is only the start of the root module. */
  readonly isAtSetting: boolean;
}

/** The backend settings that name a state, the most specific first. */
const NAMING_SETTINGS = ["key", "prefix", "path", "name", "address", "backend"];

/** Returns `undefined` if there is no base, or if the root module in `sources` keeps its state location. */
export function findStateAdoption(sources: RootSources): StateAdoption | undefined {
  const { head, base, stateSettings } = sources;
  if (!base || !stateSettings) return undefined;
  const { unit, formerUnit } = stateSettings;
  const unitFile = unit === undefined ? undefined : unitFileIn(head.sources, unit);
  const rootStart = { file: unitFile ?? firstFileOf(head.tree.module), line: 1 };

  const isNewRoot = unit === undefined ? base.tree.module.files.length === 0 : !formerUnit;
  if (!isNewRoot && !stateSettings.isNewEnvironment) {
    const move = stateMoveOf(sources);
    return move && { setting: move.setting, location: move.at ? startOf(move.at) : rootStart, isAtSetting: !!move.at };
  }
  const stateLocation = stateLocationIn(head, stateSettings.head);
  const range = NAMING_SETTINGS.map((name) => stateLocation.get(name)?.at).find(Boolean);
  // A new unit may take its backend from an included file that the pull request does not edit.
  const isEdited = range !== undefined && sources.repository?.changed.includes(range.file.path) === true;
  return { setting: undefined, location: isEdited ? startOf(range) : rootStart, isAtSetting: isEdited };
}
