import { outputSetting } from "../../analysis/changes/setting.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { isMapping, isWhollyKnown, NULL, originsOf, type Value } from "../../eval/value.ts";
import { groupBy } from "../../report/group.ts";
import type { NamePath } from "./argument-roles.ts";

/** An argument of another instance, or an output, that takes an attribute of a new instance. */
export interface UseOfCreated {
  /** The id of the instance, or of the output. */
  readonly user: string;
  readonly path: NamePath;
  readonly attribute: string;
}

/** Returns each instance that an unknown part of `value` comes from, with that use. */
export function listUses(value: Value, user: string, path: NamePath = []): [created: string, UseOfCreated][] {
  if (isWhollyKnown(value)) return [];
  if (isMapping(value)) return [...value.entries].flatMap(([name, member]) => listUses(member, user, [...path, name]));
  return originsOf(value).flatMap((origin): [string, UseOfCreated][] =>
    origin.kind === "attribute" ? [[origin.address, { user, path, attribute: origin.attribute }]] : [],
  );
}

/** The uses of each instance's unknown attributes, by its id. */
export function usesOfCreated({ plan, planned }: PlannedRoot): Map<string, UseOfCreated[]> {
  const ofInstances = [...plan.changes.values()]
    .filter(({ action }) => ["create", "update", "replace", "read"].includes(action))
    .flatMap(({ id, address }) => listUses(argumentsIn(planned, address) ?? NULL, id));
  const ofOutputs = plan.outputs.flatMap(({ name }) =>
    listUses(outputSetting(name).valueIn(planned) ?? NULL, `output.${name}`),
  );
  const byCreated = groupBy([...ofInstances, ...ofOutputs], ([id]) => id);
  return new Map([...byCreated].map(([id, uses]) => [id, uses.map(([, use]) => use)]));
}
