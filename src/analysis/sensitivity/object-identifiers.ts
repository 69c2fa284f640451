// Decides whether a report may show the name or id of an existing object.
import { type Change, marksAny } from "../../engine/plan.ts";
import { memberOf, stringsIn } from "../../eval/json.ts";
import { isWhollyKnown } from "../../eval/value.ts";
import { listDeclarationNodes } from "../../modules/graph-nodes.ts";
import { NAMES } from "../../providers/conventions.ts";
import type { ChangedPart } from "../changes/attributes.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { isCloudIdentifier, isObjectName, isUuid, splitName } from "./identifiers.ts";
import { getSensitivityAnalysis } from "./index.ts";
import { findUninstalledCall } from "./instance-keys.ts";
import { getMaskAt } from "./json-paths.ts";
import { listRepositoryStrings } from "./repository-strings.ts";
import { getValue, mayBeSecret, type RevisionSettings } from "./revision-settings.ts";
import { makesResultFromArguments } from "./secret-types.ts";
import { isSpelledBy } from "./spelled-texts.ts";

/** A provider computes an id from the naming arguments, or from any argument if the object is not in a cloud. */
const listIdentifierInputs = ({ address, before }: Change): string[] =>
  Object.keys(before).filter(
    (name) => makesResultFromArguments(address.type) || NAMES.has(name) || /(^|_)(name|id|path|value)$/.test(name),
  );

export class ObjectIdentifiers {
  #repositoryWords: ReadonlySet<string> | undefined;

  constructor(
    private readonly root: PlannedRoot,
    private readonly settings: RevisionSettings,
  ) {}

  /** Returns true if `part` is the unchanged or destroyed name or id of an object, and cannot derive from a secret. */
  isSafe(change: Change, { steps, before, after, isSensitive }: ChangedPart): boolean {
    const [name] = steps;
    const isIdentifier = steps.length === 1 && typeof name === "string" && (name === "id" || NAMES.has(name));
    const isUnchanged = after === before || change.action === "destroy" || change.action === "forget";
    if (!isIdentifier || !isUnchanged || isSensitive || typeof before !== "string") return false;
    const revisions = this.settings.listSettings(change, steps);
    if (revisions.some(mayBeSecret)) return false;
    if (revisions.some((revision) => isSpelledBy(before, getValue(revision)))) return true;

    // Only the state has this value. The run that wrote it may have had secret inputs that this run lacks.
    const hasSafeFormat =
      isCloudIdentifier(before) ||
      (name === "id" && isUuid(before)) ||
      isObjectName(before, (word) => this.#isRepositoryWord(word));
    return (
      hasSafeFormat &&
      !getSensitivityAnalysis(this.root).hasSecretImport(change) &&
      !listIdentifierInputs(change).some((input) => this.#mayDeriveFromSecret(change, input, before)) &&
      !this.#hasSecretModuleInput(change)
    );
  }

  /** Returns true if the attribute `input` may be secret, or if `identifier` has a value of it that the source contradicts. */
  #mayDeriveFromSecret(change: Change, input: string, identifier: string): boolean {
    const revisions = this.settings.listSettings(change, [input]);
    if (marksAny(getMaskAt(change.beforeSensitive, [input])) || revisions.some(mayBeSecret)) return true;
    const knownValues = revisions.flatMap((revision) => getValue(revision) ?? []).filter(isWhollyKnown);
    return (
      knownValues.length > 0 &&
      stringsIn(memberOf(change.before, input)).some(
        (stored) =>
          identifier.toLowerCase().includes(stored.toLowerCase()) &&
          !knownValues.some((value) => isSpelledBy(stored, value)),
      )
    );
  }

  /** Returns true if the object is in a module of the base that is not installed, and whose call takes a secret. */
  #hasSecretModuleInput({ address }: Change): boolean {
    const { base } = getSensitivityAnalysis(this.root);
    const call = base && findUninstalledCall(base.source.tree, address.module);
    if (!call || this.root.blockOf(address)) return false;
    return [...base.findSources(listDeclarationNodes(call))].some(({ kind }) => kind !== "credential-name");
  }

  #isRepositoryWord(word: string): boolean {
    this.#repositoryWords ??= new Set(
      listRepositoryStrings(this.root.facts)
        .filter((literal) => /^[\w.-]+$/.test(literal))
        .flatMap(splitName),
    );
    return this.#repositoryWords.has(word);
  }
}
