import { evaluate } from "../../eval/expression.ts";
import { entriesOf, keyAndValue } from "../../eval/iterate.ts";
import { bind, type Scope } from "../../eval/scope.ts";
import { NULL, tuple, type Value } from "../../eval/value.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, wordOf } from "../../hcl/walk.ts";
import { type Address, blockAddress } from "../../modules/address.ts";
import { chainOf } from "../../modules/references.ts";
import { groupBy } from "../../report/group.ts";
import type { SymbolicEvaluation } from "./symbolic-evaluation.ts";
import { computeDigest, createSymbol } from "./symbols.ts";

/** One iteration of an `import` block. */
interface ImportSource {
  /** See `serializeTarget`. */
  readonly target: string;
  readonly value: Value;
}

/** @param keys the instance keys in `to`, or `undefined` if the repository does not determine them */
const serializeTarget = (block: string, keys: readonly string[] | undefined): string => JSON.stringify([block, keys]);

function listIterationScopes(block: Block, scope: Scope): Scope[] {
  const forEach = attributeOf(block, "for_each");
  if (!forEach) return [scope];
  const collection = evaluate(forEach.value, scope);
  const entries = entriesOf(collection);
  if (!Array.isArray(entries)) return [bind(scope, "each", createSymbol("each", [collection]))];
  return entries.map(({ key, value }) => bind(scope, "each", keyAndValue(key, value)));
}

function evaluateImport(block: Block, scope: Scope): ImportSource[] {
  const to = attributeOf(block, "to");
  if (!to) return [];
  const chain = chainOf(to.value);
  const names = chain.flatMap((step) => (step.kind === "attribute" ? step.name : (wordOf(step) ?? [])));
  const keys = chain.flatMap((step) => (step.kind === "index" ? evaluate(step.key, scope) : []));
  const constantKeys = keys.flatMap((key) => ("value" in key ? String(key.value) : []));
  const hasConstantKeys = constantKeys.length === keys.length;
  const identifiers = ["id", "identity"].map((name) => {
    const attribute = attributeOf(block, name);
    return attribute ? evaluate(attribute.value, scope) : NULL;
  });
  const target = serializeTarget(names.join("."), hasConstantKeys ? constantKeys : undefined);
  return [{ target, value: tuple(hasConstantKeys ? identifiers : [...identifiers, ...keys]) }];
}

/** The `id` and `identity` of a root module's `import` blocks, indexed by the instance that they import. */
export class ImportSources {
  readonly #byTarget: ReadonlyMap<string, readonly ImportSource[]>;

  constructor(evaluation: SymbolicEvaluation) {
    const { root } = evaluation;
    const sources = root.node.module.otherBlocks
      .filter(({ type }) => type === "import")
      .flatMap((block) =>
        listIterationScopes(block, evaluation.createModuleScope(root)).flatMap((scope) => evaluateImport(block, scope)),
      );
    this.#byTarget = groupBy(sources, ({ target }) => target);
  }

  /** Lists the identifiers of each block that may import `address`, independent of the order of the blocks. */
  listSources(address: Address): Value[] {
    const block = blockAddress(address);
    const keys = [...address.module, address].flatMap(({ key }) => (key === undefined ? [] : String(key)));
    const sources =
      this.#byTarget.get(serializeTarget(block, keys)) ?? this.#byTarget.get(serializeTarget(block, undefined));
    return (sources ?? [])
      .map(({ value }) => value)
      .sort((left, right) => (computeDigest(left) < computeDigest(right) ? -1 : 1));
  }
}
