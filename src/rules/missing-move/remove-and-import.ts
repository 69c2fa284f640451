// The fix for an object that a `moved` block cannot keep, because it changes its type or its state.
import { createHash } from "node:crypto";
import { movedBlock } from "../../edits/moved-blocks.ts";
import type { EngineVersion } from "../../engine/version.ts";
import { hasFeature } from "../../engine/language-features.ts";
import type { Change } from "../../engine/plan.ts";
import { blockAddress } from "../../modules/address.ts";
import { canImportType } from "../../providers/object-identity.ts";
import type { Fix, Prose } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { names } from "../../report/phrases.ts";
import type { MovedPair } from "./pairing.ts";

/** The root module at one end of the moves. */
export interface MoveEndpoint {
  readonly engine: EngineVersion | undefined;
  /** Set if the two ends are different root modules. */
  readonly name?: string;
}

export interface MoveSource extends MoveEndpoint {
  /** All instances that its plan destroys, paired or not. */
  readonly destroyed: readonly Change[];
  readonly isDeclared: (change: Change) => boolean;
}

function formatRemovedBlock(address: string, engine: EngineVersion | undefined): string {
  const lifecycle = hasFeature(engine, "removedBlockLifecycle") ? "\n  lifecycle {\n    destroy = false\n  }\n" : "";
  return `removed {\n  from = ${address}\n${lifecycle}}\n`;
}

const formatImportBlock = ({ id }: Change): string => `import {\n  to = ${id}\n  id = "ID"\n}\n`;

/**
 * A `removed` block accepts no instance key and no resource that is still declared, and it applies to every instance.
 * So an instance that does not go with its whole resource first moves to an address of its own.
 */
function listRemovalBlocks(instances: readonly Change[], { engine, destroyed, isDeclared }: MoveSource): string[] {
  const getBlock = ({ address }: Change): string => blockAddress(address);
  const destroyedByBlock = groupBy(destroyed, getBlock);
  return [...groupBy(instances, getBlock)].flatMap(([block, blockInstances]) => {
    const isWholeResource =
      !isDeclared(blockInstances[0]) && destroyedByBlock.get(block)?.length === blockInstances.length;
    if (isWholeResource) return [formatRemovedBlock(block, engine)];
    return blockInstances.flatMap(({ id, address: { module, type, name } }) => {
      // The blocks of an earlier pull request may still be there, so the name depends on the instance.
      const suffix = createHash("sha256").update(id).digest("hex").slice(0, 6);
      const temporaryAddress = `${type}.${[...module.map((step) => step.name), name, "removed", suffix].join("_")}`;
      return [movedBlock(id, temporaryAddress), formatRemovedBlock(temporaryAddress, engine)];
    });
  });
}

const addHeading = (blocks: readonly string[], { name }: MoveEndpoint): string[] =>
  blocks.map((block, index) => (index === 0 && name !== undefined ? `# In ${JSON.stringify(name)}:\n${block}` : block));

function describeSteps(hasRemovedBlocks: boolean, hasImportBlocks: boolean, needsImport: boolean): Prose {
  const removal = hasRemovedBlocks
    ? "add the `removed` blocks below"
    : "run `state rm` for each old address just before the apply (this version has no `removed` blocks)";
  if (!needsImport) return removal;
  return hasImportBlocks
    ? `${removal}, and add the \`import\` blocks below with each object's import ID in place of \`ID\``
    : `${removal}, and run \`import\` for each new address (this version has no \`import\` blocks)`;
}

/** Returns the fix that keeps the objects of `pairs`, with only the blocks that each end's engine and provider accept. */
export function buildRemoveAndImportFix(
  pairs: readonly MovedPair<Change>[],
  source: MoveSource,
  target: MoveEndpoint,
): Fix {
  const { true: importable = [], false: unimportable = [] } = Object.fromEntries(
    groupBy(pairs, ({ to }) => String(to.imports || canImportType(to.address.type))),
  );
  const toImport = importable.map(({ to }) => to).filter(({ imports }) => !imports);
  const hasRemovedBlocks = hasFeature(source.engine, "removedBlock");
  const hasImportBlocks = hasFeature(target.engine, "importBlock");
  const toRemove = importable.map(({ from }) => from);
  const blocks = [
    ...addHeading(hasRemovedBlocks ? listRemovalBlocks(toRemove, source) : [], source),
    ...addHeading(hasImportBlocks ? toImport.map(formatImportBlock) : [], target),
  ];
  const sentences = [
    importable.length > 0 &&
      `To keep the objects, ${describeSteps(hasRemovedBlocks, hasImportBlocks, toImport.length > 0)}.`,
    unimportable.length > 0 &&
      `The provider cannot import ${names(unimportable.map(({ from }) => from.id))}: use \`state pull\`, \`state mv -state-out\` and \`state push\` to transfer that to the other state.`,
  ];
  return {
    description: sentences.filter(Boolean).join(" "),
    ...(blocks.length > 0 && { configuration: blocks.join("\n").trimEnd() }),
  };
}
