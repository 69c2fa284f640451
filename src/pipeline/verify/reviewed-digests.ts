// Compares the digests in the reviewed reports with those of the current source.
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { DIGEST_VERSION, SourceDigests } from "../../analysis/source-digests/index.ts";
import { isFullyShown, needsDigest } from "../../analysis/source-digests/reported-values.ts";
import { type AttributePath, type Change, marksAny } from "../../engine/plan.ts";
import { type Json, memberOf } from "../../eval/json.ts";
import type { Address } from "../../modules/address.ts";
import { missingCalls } from "../../modules/tree.ts";
import { code, type Prose } from "../../report/finding.ts";
import { either, names } from "../../report/phrases.ts";
import type { RootReport } from "../../report/report.ts";
import type { AttributeChange, OutputChange, ResourceChange, ValueChange } from "../../report/resource-change.ts";

const listValues = ({ resources = [], invocations = [], outputs = [] }: RootReport): ValueChange[] => [
  ...[...resources, ...invocations].flatMap(({ attributes }) => attributes),
  ...outputs,
];

const hasComparableDigests = ({ digestScope }: RootReport): boolean => digestScope?.version === DIGEST_VERSION;

/** Each comparison finds no difference for an entry of a report that has no digests of this version. */
export class ReviewedDigests {
  /** Maps each report, and each entry in it, to the digests of the current source in that report's scope. */
  readonly #currentDigests = new Map<RootReport | ResourceChange | ValueChange, SourceDigests>();

  constructor(
    private readonly root: PlannedRoot,
    private readonly reports: readonly RootReport[],
  ) {
    for (const report of reports.filter(hasComparableDigests)) {
      const digests = new SourceDigests(root.facts, report.digestScope);
      for (const entry of [report, ...(report.resources ?? []), ...listValues(report)])
        this.#currentDigests.set(entry, digests);
    }
  }

  /** Returns `reviewed` without its new value if that is volatile and its digest can be compared instead. */
  omitVolatileValue(reviewed: ValueChange): ValueChange {
    return reviewed.volatile && this.#currentDigests.has(reviewed) ? { ...reviewed, after: undefined } : reviewed;
  }

  /** Returns true if `reviewed` is hidden, unknown or volatile, and the source of `path` in `address` has changed. */
  isAttributeEdited(reviewed: AttributeChange, address: Address, path: AttributePath, planned: Json): boolean {
    const digests = needsDigest(reviewed) ? this.#currentDigests.get(reviewed) : undefined;
    return digests !== undefined && digests.computeAttributeDigest(address, path, planned).digest !== reviewed.digest;
  }

  isOutputEdited(reviewed: OutputChange): boolean {
    const digests = needsDigest(reviewed) ? this.#currentDigests.get(reviewed) : undefined;
    return digests !== undefined && digests.computeOutputDigest(reviewed.name).digest !== reviewed.digest;
  }

  isImportEdited(reviewed: ResourceChange, { address }: Change): boolean {
    const digests = this.#currentDigests.get(reviewed);
    return digests !== undefined && digests.computeImportDigest(address) !== reviewed.importDigest;
  }

  hasEditedProvisioners(reviewed: ResourceChange, change: Change): boolean {
    const digests = this.#currentDigests.get(reviewed);
    return digests !== undefined && digests.computeProvisionerDigest(change) !== reviewed.provisionerDigest;
  }

  /** Lists the arguments that were set for the replacement `reviewed`, and that `change` leaves to the provider. */
  listRemovedArguments(reviewed: ResourceChange, { address, unknown }: Change): string[] {
    const digests = this.#currentDigests.get(reviewed);
    if (!digests || !reviewed.argumentNames) return [];
    const currentNames = new Set(digests.listArgumentNames(address));
    return reviewed.argumentNames.filter((name) => !currentNames.has(name) && marksAny(memberOf(unknown, name)));
  }

  /** Returns true if every report has another state location than the current source. */
  isStateLocationEdited(): boolean {
    const reportsWithDigest = this.reports.filter((report) => this.#currentDigests.has(report));
    return (
      reportsWithDigest.length > 0 &&
      reportsWithDigest.every(
        (report) => this.#currentDigests.get(report)?.computeStateLocationDigest() !== report.stateLocationDigest,
      )
    );
  }

  /** Returns an error if a report has digests of source that this run could not load, else `undefined`. */
  describeMissingSource(): Prose | undefined {
    const scopes = this.reports.filter(hasComparableDigests).map(({ digestScope }) => digestScope);
    const { tree } = this.root;
    const missingModule = missingCalls(tree).find((address) =>
      scopes.some((scope) => !scope?.excludedModules?.includes(address)),
    );
    if (missingModule === undefined && (scopes.length === 0 || tree.module.files.length > 0)) return undefined;
    const subject = missingModule === undefined ? "the root module" : code(missingModule);
    return `The source of ${subject} is not installed, so it could not be compared with the reviewed source. Run \`verify\` in a job in which \`init\` succeeds.`;
  }

  /** Returns notes on the files that the digests of the reports do not cover. */
  describeExcludedFiles(): Prose[] {
    const scopes = this.reports.filter(hasComparableDigests).flatMap(({ digestScope }) => digestScope ?? []);
    const files = new Set(scopes.flatMap(({ excludedFiles = [] }) => excludedFiles));
    const patterns = new Set(
      scopes.flatMap(({ partialFileSets = [] }) => partialFileSets.map(({ pattern }) => pattern)),
    );
    return [
      files.size > 0 &&
        `Hidden and unknown values were compared without the content of ${names([...files])}, which the check found untracked, filtered by git or edited by its job.`,
      patterns.size > 0 &&
        `Hidden and unknown values were compared without the untracked files that match ${names([...patterns])}. Outside a git repository, a match that was added since the review is not compared either.`,
    ].filter((note) => typeof note === "string");
  }

  /** Returns a note on the hidden and unknown values that could not be compared, if there are any. */
  describeUncomparedValues(): Prose | undefined {
    const count = this.reports
      .filter((report) => !hasComparableDigests(report))
      .flatMap(listValues)
      .filter((value) => !isFullyShown(value)).length;
    if (count === 0) return undefined;
    return `The report has no source digests that this version of plangate can compare, so ${count} hidden or unknown ${either(count, "value was", "values were")} not compared.`;
  }
}
