import { posix } from "node:path";
import { joinPath } from "../git/paths.ts";
import type { Expression } from "../hcl/syntax.ts";
import { allAttributes, attributeOf, blocksOf, literalString } from "../hcl/walk.ts";
import { referencesOf } from "../modules/declaration-references.ts";
import type { Module } from "../modules/module.ts";
import { chainOf } from "../modules/references.ts";
import { code, type Prose } from "../report/finding.ts";
import type { Checkout } from "./checkout.ts";
import { foldersOf } from "./layout.ts";
import type { Revisions, Target } from "./target.ts";

/** An output of another root that a module reads through `terraform_remote_state`. */
interface RemoteOutput {
  readonly name: string;
  readonly backend: string | undefined;
  /** The literal part of the data source's `config`. */
  readonly config: ReadonlyMap<string, string>;
}

/** The backend settings that tell one state from another. */
const STATE_NAMES = [
  "bucket",
  "key",
  "prefix",
  "container_name",
  "path",
  "name",
  "organization",
  "address",
  "schema_name",
];

const literalItems = (node: Expression | undefined): [string, string][] =>
  (node?.kind === "object" ? node.items : []).flatMap(({ key, value }) => {
    const [name, text] = [literalString(key), literalString(value)];
    return name !== undefined && text !== undefined ? [[name, text]] : literalItems(value);
  });

function remoteOutputsIn({ declarations }: Module): RemoteOutput[] {
  if (![...declarations.keys()].some((id) => id.startsWith("data.terraform_remote_state."))) return [];
  return [...declarations.values()].flatMap(referencesOf).flatMap(({ id, whole }) => {
    const state = declarations.get(id);
    if (state?.kind !== "resource" || state.type !== "terraform_remote_state") return [];
    const steps = chainOf(whole).map((step) =>
      step.kind === "attribute" ? step.name : step.kind === "index" ? literalString(step.key) : undefined,
    );
    const name = steps[steps.indexOf("outputs", 3) + 1];
    const valueOf = (argument: string): Expression | undefined => attributeOf(state.arguments, argument)?.value;
    const config = new Map(literalItems(valueOf("config")));
    return name === undefined ? [] : { name, backend: literalString(valueOf("backend")), config };
  });
}

/** False only where the source shows that the two mean different states. */
function mayStore(producer: Module, reader: string, { backend, config }: RemoteOutput): boolean {
  const kind = producer.backend === "cloud" ? "remote" : (producer.backend ?? "local");
  if (producer.backend !== undefined && backend !== undefined && backend !== kind) return false;
  const settings = producer.otherBlocks.flatMap((block) => [
    ...blocksOf(block, "backend"),
    ...blocksOf(block, "cloud"),
  ]);
  const own = new Map(settings.flatMap(allAttributes).map(({ name, value }) => [name, literalString(value)]));
  const path = config.get("path");
  if (backend === "local" && path !== undefined && !posix.isAbsolute(path)) {
    const read = joinPath(reader, path).replace(/terraform\.tfstate\.d\/[^/]+\//, "");
    return read === joinPath(producer.folder, own.get("path") ?? "terraform.tfstate");
  }
  // The state of a workspace has a prefix or a suffix around the name that the backend block gives.
  return STATE_NAMES.every((name) => {
    const [read, stored] = [config.get(name), own.get(name)];
    return read === undefined || stored === undefined || `/${read}/`.includes(`/${stored}/`);
  });
}

/** Says which roots to apply first, where a target reads an output that the same change adds to them. */
export function applyOrderNotes(
  target: Target,
  { head, base }: Checkout,
  revisions: Revisions,
  roots: () => readonly string[],
): Prose[] {
  const [now, before] = [revisions.head(target.tool), revisions.base?.(target.tool)];
  if (!base || !before) return [];
  const reads = head.layout.reachedFrom(target.path).flatMap((folder) => remoteOutputsIn(now.load(folder)));
  if (reads.length === 0) return [];
  return [...foldersOf(base.changed)].flatMap((folder) => {
    const declares = (module: Module, { name }: RemoteOutput): boolean => module.declarations.has(`output.${name}`);
    const added = reads.filter(
      (read) =>
        declares(now.load(folder), read) &&
        !declares(before.load(folder), read) &&
        mayStore(now.load(folder), target.path, read),
    );
    if (folder === target.path || added.length === 0 || !roots().includes(folder)) return [];
    const names = [...new Set(added.map(({ name }) => code(name)))];
    const outputs = `${names.length > 1 ? "outputs" : "output"} ${names.join(", ")}`;
    return `Apply ${code(folder)} first: this root reads its ${outputs}, which this same change adds and its state does not hold yet.`;
  });
}
