// Compares the action invocations and the unrecognized changes of a plan with the reviewed ones.
import { listConfigAttributes } from "../../analysis/changes/invocations.ts";
import type { PlannedInvocation } from "../../engine/action-invocations.ts";
import type { UnrecognizedChange } from "../../engine/unrecognized-changes.ts";
import { parseAddress } from "../../modules/address.ts";
import { describeTrigger, describeUnrecognized, serializeKind } from "../../report/effect-phrases.ts";
import { groupBy } from "../../report/group.ts";
import type { ActionInvocation } from "../../report/resource-change.ts";
import type { NewChange } from "../../report/verification.ts";
import { hasHiddenKey, type HiddenNames, withoutKeys } from "./hidden-names.ts";
import { type ComparisonContext, newAttributes } from "./new-attributes.ts";
import { alignEntries } from "./reviewed.ts";

/** Identifies an entry of a plan in a report. */
interface Identity {
  /** A report may hide their instance keys. */
  readonly addresses: readonly string[];
  readonly kind: string;
}

const serializeIdentity = ({ addresses, kind }: Identity): string => JSON.stringify([addresses, kind]);

const serializeWithoutKeys = ({ addresses, kind }: Identity): string =>
  serializeIdentity({ addresses: addresses.map(withoutKeys), kind });

/** The reviewed entries of one list. Each covers one entry of the plan, so an additional invocation is new. */
class ReviewedEntries<Entry> {
  readonly #byIdentity: ReadonlyMap<string, (readonly [Entry, ...Entry[]])[]>;
  readonly #withHiddenKeys: ReadonlyMap<string, (readonly [Entry, ...Entry[]])[]>;
  readonly #used = new Set<readonly Entry[]>();

  /** @param entriesByReport the entries of each reviewed report */
  constructor(
    entriesByReport: readonly (readonly Entry[])[],
    private readonly identify: (entry: Entry) => Identity,
    private readonly names: HiddenNames,
  ) {
    const aligned = alignEntries(entriesByReport, (entry) => serializeIdentity(identify(entry)));
    const hidden = aligned.filter(([entry]) => identify(entry).addresses.some(hasHiddenKey));
    this.#byIdentity = groupBy(aligned, ([entry]) => serializeIdentity(identify(entry)));
    this.#withHiddenKeys = groupBy(hidden, ([entry]) => serializeWithoutKeys(identify(entry)));
  }

  /** Uses up a reviewed entry that has `identity`, preferring one that `isEqual` accepts. Returns `undefined` if none is left. */
  take(identity: Identity, isEqual: (entry: Entry) => boolean = () => true): Entry | undefined {
    const hasAddresses = ([entry]: readonly [Entry, ...Entry[]]): boolean =>
      this.identify(entry).addresses.every((shown, index) =>
        this.names.isAddress(shown, identity.addresses[index] ?? ""),
      );
    const candidates =
      this.#byIdentity.get(serializeIdentity(identity)) ??
      (this.#withHiddenKeys.get(serializeWithoutKeys(identity)) ?? []).filter(hasAddresses);
    const unused = candidates.filter((versions) => !this.#used.has(versions));
    const match = unused.find((versions) => versions.some(isEqual)) ?? unused[0];
    if (match) this.#used.add(match);
    return match?.find(isEqual) ?? match?.[0];
  }
}

const identifyInvocation = ({ address, trigger }: Pick<ActionInvocation, "address" | "trigger">): Identity => ({
  addresses: [address, trigger.resource ?? ""],
  kind: JSON.stringify([trigger.kind, trigger.event]),
});

export function listNewInvocations(
  planned: readonly PlannedInvocation[],
  invocationsByReport: readonly (readonly ActionInvocation[])[],
  context: ComparisonContext,
): NewChange[] {
  const { names } = context;
  const reviewed = new ReviewedEntries(invocationsByReport, identifyInvocation, names);
  return planned.flatMap((invocation): NewChange[] => {
    const parts = listConfigAttributes(invocation);
    // Like a new resource, an invocation without one of its reviewed attributes does something else.
    const compareConfig = ({ attributes }: ActionInvocation): ReturnType<typeof newAttributes> =>
      newAttributes(
        { action: "create", parts, address: parseAddress(invocation.address), values: null },
        attributes,
        context,
      );
    const match = reviewed.take(identifyInvocation(invocation), (entry) => compareConfig(entry).length === 0);
    if (match)
      return compareConfig(match).map((difference) => ({ address: match.address, action: "invoke", ...difference }));

    const { address, trigger } = invocation;
    const resource = trigger.resource && names.redactAddress(trigger.resource);
    const message = `The report does not list this invocation, ${describeTrigger({ ...trigger, resource })}.`;
    return [{ address: names.redactAddress(address), action: "invoke", kind: "address", message }];
  });
}

const identifyUnrecognized = (change: UnrecognizedChange): Identity => ({
  addresses: [change.address ?? ""],
  kind: serializeKind(change),
});

export function listNewUnrecognizedChanges(
  planned: readonly UnrecognizedChange[],
  changesByReport: readonly (readonly UnrecognizedChange[])[],
  names: HiddenNames,
): NewChange[] {
  const reviewed = new ReviewedEntries(changesByReport, identifyUnrecognized, names);
  return planned
    .filter((change) => !reviewed.take(identifyUnrecognized(change)))
    .map((change) => ({
      address: names.redactAddress(change.address ?? change.field),
      action: "unrecognized",
      kind: "address",
      message: `The report does not list ${describeUnrecognized(change)}.`,
    }));
}
