import type { PlannedInvocation } from "../../engine/action-invocations.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import type { Block } from "../../hcl/syntax.ts";
import { blocksOf } from "../../hcl/walk.ts";
import { type Address, parseAddress } from "../../modules/address.ts";
import { getDependencyGraph } from "../../modules/dependency-graph.ts";
import { listArgumentNodes, readsFiles } from "../../modules/graph-nodes.ts";
import type { Resource } from "../../modules/module.ts";
import { findAction, type Located, nodeAt } from "../../modules/tree.ts";
import { startOf } from "../../report/finding.ts";
import type { ChangeOrigin } from "../../report/resource-change.ts";
import { diffOfSources } from "../base-diff/for-plan.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { addressInBase } from "./index.ts";
import { getConfigSetting } from "./invocations.ts";

const UNKNOWN: ChangeOrigin = { origin: "unknown" };

function listTriggerBlocks(resource: Located<Resource> | undefined): Block[] {
  const lifecycle = resource?.declaration.lifecycle;
  return lifecycle ? blocksOf(lifecycle, "action_trigger") : [];
}

/** Traces the invocations of a plan to their origins. */
export class InvocationOrigins {
  readonly #changedFiles: ReadonlySet<string>;

  /** @param resourceOrigins the origin of each resource change, by its address */
  constructor(
    private readonly root: PlannedRoot,
    private readonly resourceOrigins: ReadonlyMap<string, ChangeOrigin>,
  ) {
    this.#changedFiles = new Set(root.facts.repository?.changed);
  }

  /** An edit of the `action_trigger` block comes first, then one of the `action` block, then the resource's origin. */
  findOrigin({ address, trigger, triggerBlockIndex = 0 }: PlannedInvocation): ChangeOrigin {
    const { root } = this;
    const actionAddress = parseAddress(address);
    const change = trigger.kind === "lifecycle" ? root.plan.changes.get(trigger.resource ?? "") : undefined;
    if (!actionAddress || !change) return UNKNOWN;

    const resource = root.blockOf(change.address);
    const triggerBlock = listTriggerBlocks(resource)[triggerBlockIndex];
    const editedBlock = this.#findEditedBlock(actionAddress, triggerBlock, addressInBase(root, change));
    if (editedBlock) return { origin: "change", ...startOf(editedBlock) };

    const { origin, file, line } = this.resourceOrigins.get(change.id) ?? UNKNOWN;
    if (origin === "change") return { origin, file, line };
    if (!resource || !triggerBlock) return UNKNOWN;
    // The pull request may still have a part in the invocation, through a value that one of the two blocks references.
    const start = [
      ...listArgumentNodes(resource.node, resource.declaration.id, triggerBlock),
      ...getConfigSetting(actionAddress).sitesIn(root.tree),
    ];
    const { nodes } = getDependencyGraph(root.tree, root.facts.head.assignments).traceUpstream(start, {
      edges: "value",
    });
    const diff = diffOfSources(root.facts);
    const mayBeEdited = nodes.some(
      (site) => diff.editsAt(site).length > 0 || diff.otherCodeIn(site.node) !== undefined || readsFiles(site),
    );
    return mayBeEdited ? UNKNOWN : { origin };
  }

  /** Returns `triggerBlock` or the block of the action, if the pull request adds or edits it. */
  #findEditedBlock(actionAddress: Address, triggerBlock: Block | undefined, baseAddress: Address): Block | undefined {
    const { root } = this;
    const baseTree = root.facts.base?.tree;
    // In a new module call, the edit is the call.
    if (!baseTree || !nodeAt(baseTree, actionAddress.module)) return undefined;
    const isEdited = (block: Block, baseBlocks: readonly Block[]): boolean =>
      this.#changedFiles.has(block.file.path) &&
      !baseBlocks.some((base) => serializeSyntax(base) === serializeSyntax(block));
    if (triggerBlock && isEdited(triggerBlock, listTriggerBlocks(root.blockOf(baseAddress, baseTree))))
      return triggerBlock;
    const [headAction, baseAction] = [root.tree, baseTree].map(
      (tree) => findAction(tree, actionAddress)?.declaration.syntax,
    );
    return headAction && isEdited(headAction, baseAction ? [baseAction] : []) ? headAction : undefined;
  }
}
