import { usesName } from "../../hcl/queries.ts";
import { type Address, blockAddress } from "../../modules/address.ts";
import type { DependencyPath, UpstreamTrace } from "../../modules/dependency-graph.ts";
import { ancestry, isRootVariable, nodeAt } from "../../modules/tree.ts";
import { PROVIDER_SCOPE } from "../../providers/conventions.ts";
import { remembered } from "../../report/group.ts";
import type { BaseDiff } from "../base-diff/index.ts";
import type { SourceEdit } from "../base-diff/source-edit.ts";
import type { Drift } from "../changes/drift.ts";
import { levelsOf, providerSetting, type Setting } from "../changes/setting.ts";
import { isBeyondEvaluator } from "../meaning.ts";
import { argumentsIn, type PlannedRoot } from "../planned-root.ts";
import { findStateAdoption } from "../state-adoption.ts";
import type { EditSearch } from "./edit-search.ts";
import type { BaseToPlan } from "./evaluations.ts";
import { mayChangeInputs, namedFileEdit, providerVersionEdit, unitInputEdit, unitSourceEdit } from "./outside-edits.ts";
import { followedBy, foremost, originAt, ownOrigin, stepsFrom, type TracedOrigin, UNKNOWN_ORIGIN } from "./traced.ts";

function findStateOrigin({ facts }: PlannedRoot): TracedOrigin | undefined {
  const adoption = findStateAdoption(facts);
  if (!adoption) return undefined;
  const { setting, location, isAtSetting } = adoption;
  // The config file adds an environment, and no line of the root module does.
  if (facts.stateSettings?.isNewEnvironment) return UNKNOWN_ORIGIN;
  if (setting === undefined) return originAt({ verb: "adds", subject: "this root module", place: () => location });
  return isAtSetting ? originAt({ verb: "changes", subject: `the ${setting}`, place: () => location }) : UNKNOWN_ORIGIN;
}

/** What explains a change that neither an edit of the source nor another change of the plan does. */
export class Fallbacks {
  readonly #providerVersions = new Map<string, { item: SourceEdit | undefined }>();
  readonly #unitInputs = new Map<string, { item: SourceEdit | undefined }>();
  readonly #providerScopes = new Map<string, { item: TracedOrigin | undefined }>();
  readonly #unitSource: SourceEdit | undefined;
  readonly #mayChangeInputs: boolean;
  /** The edit that points the root module at a state that it did not use in the base, if there is one. */
  readonly stateOrigin: TracedOrigin | undefined;
  /** What is left when no other edit of the pull request is behind a change. */
  readonly notOfThisChange: TracedOrigin;

  constructor(
    private readonly root: PlannedRoot,
    private readonly diff: BaseDiff,
    private readonly evaluations: BaseToPlan,
    private readonly edits: EditSearch,
    drift: Drift,
  ) {
    this.#unitSource = unitSourceEdit(root.facts, diff);
    this.#mayChangeInputs = mayChangeInputs(root.facts);
    this.stateOrigin = findStateOrigin(root);
    this.notOfThisChange =
      this.stateOrigin ?? (root.facts.base && drift.canBeSeen ? ownOrigin("unapplied") : UNKNOWN_ORIGIN);
  }

  /** An edit that has an instance's provider look in another region, account or cluster. */
  providerScope(address: Address): TracedOrigin | undefined {
    const find = (): TracedOrigin | undefined =>
      foremost([...PROVIDER_SCOPE].map((name) => this.edits.originOf(providerSetting(address, [name]))));
    return remembered(this.#providerScopes, blockAddress(address), find);
  }

  providerVersion({ type }: Address): TracedOrigin | undefined {
    const edit = remembered(this.#providerVersions, type, () => providerVersionEdit(this.root.facts, this.diff, type));
    return edit && originAt(edit);
  }

  namedFile(address: Address): TracedOrigin | undefined {
    const edit = namedFileEdit(this.root.facts, this.diff, argumentsIn(this.evaluations.edited, address));
    return edit && originAt(edit);
  }

  /** A new version of the module that an instance lies in, or of one that a setting passes through. */
  otherCode(address: Address, setting?: Setting): TracedOrigin | undefined {
    const { tree } = this.diff.asHead;
    const around = levelsOf(address).flatMap(({ module }) => nodeAt(tree, module) ?? []);
    const passed = setting ? this.edits.inputsOf(setting).behind.nodes.map(({ node }) => node) : [];
    const edit = [...around, ...passed].map((node) => this.diff.otherCodeIn(node)).find(Boolean) ?? this.#unitSource;
    return edit && originAt(edit);
  }

  /** The line of a Terragrunt unit's `inputs` that changes a variable behind a setting. */
  unitInput(setting: Setting): TracedOrigin | undefined {
    for (const { to, argument } of this.#rootVariablesBehind(setting)) {
      const { name } = to.declaration;
      const edit = remembered(this.#unitInputs, name, () => unitInputEdit(this.root.facts, this.diff, name));
      if (edit) return followedBy(originAt(edit), stepsFrom(argument));
    }
    return undefined;
  }

  #rootVariablesBehind(setting: Setting): DependencyPath[] {
    return this.edits.inputsOf(setting).behind.paths.filter(({ to }) => isRootVariable(to));
  }

  /** The `source` that names a module's new folder, for a setting that holds that folder's path. */
  #movedFolder({ nodes }: UpstreamTrace): TracedOrigin | undefined {
    const [edit] = nodes
      .filter(({ syntax }) => usesName(syntax, "path.module"))
      .flatMap(({ node }) => ancestry(node))
      .flatMap(({ parent }) =>
        parent ? this.diff.editsAt({ node: parent.node, owner: parent.call.id, name: "source" }) : [],
      );
    return edit && originAt(edit);
  }

  /** What may have changed a setting, although its evaluation shows no difference. */
  unseen(address: Address, setting: Setting): TracedOrigin | undefined {
    const { behind, readsFiles: mayRead } = this.edits.inputsOf(setting);
    const found = this.unitInput(setting) ?? this.otherCode(address, setting) ?? this.#movedFolder(behind);
    if (found) return found;
    if (this.#mayChangeInputs && this.#rootVariablesBehind(setting).length > 0) return UNKNOWN_ORIGIN;
    if (
      ![this.evaluations.base, this.evaluations.edited].some((version) => isBeyondEvaluator(setting.valueIn(version)))
    )
      return undefined;
    const mayBeEdited = mayRead || this.edits.candidatesFor(setting).length > 0;
    return (mayRead ? this.namedFile(address) : undefined) ?? (mayBeEdited ? UNKNOWN_ORIGIN : undefined);
  }
}
