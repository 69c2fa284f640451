import { triggersOf } from "../../../analysis/lifecycle.ts";
import { evaluateBody } from "../../../eval/body.ts";
import type { Evaluation } from "../../../eval/evaluation.ts";
import type { Failure, Scope } from "../../../eval/scope.ts";
import type { Attribute, Block, Body, Expression } from "../../../hcl/syntax.ts";
import { allAttributes, attributeOf, literalString } from "../../../hcl/walk.ts";
import type { Declaration, Local, Module } from "../../../modules/module.ts";
import type { Located } from "../../../modules/tree.ts";
import type { RootSource } from "../../../roots/root-source.ts";
import { bodyAround } from "./body-around.ts";
import { lookupsIn } from "./lookups.ts";
import { surroundingsByNode } from "./safe/null-items.ts";
import { unsafeAmong } from "./safe/safe-lookups.ts";
import type { Surroundings } from "./safe/surroundings.ts";

interface Part {
  readonly declaration: Declaration;
  /** One argument, or one nested block. */
  readonly body: Body;
  readonly name: string;
  /**
   * When the engine evaluates the part: once for each module instance, for each instance of the block, only at
   * apply, or as a `replace_triggered_by`, which fails once the instance that it names is gone from the state.
   */
  readonly stage: "once" | "instance" | "apply" | "trigger";
  readonly lookups: readonly Expression[];
  /** Those that the source does not show to be safe under every input. The search is for these. */
  readonly unsafe: readonly Expression[];
  /** What has to be evaluated of the body to reach those. */
  readonly searchedBody: Body;
}

/**
 * One argument or nested block that contains lookups. Sites are searched one by one, because each reads few variables.
 */
export type LookupSite = Part & Located;

function partsOf(declaration: Declaration, outside: Surroundings): Part[] {
  const { module } = outside;
  const inside = "count" in declaration ? outside.withinBlock(declaration) : outside;
  const part = (syntax: Attribute | Block | undefined, stage: Part["stage"]): Part[] => {
    if (!syntax) return [];
    const isBlock = "blocks" in syntax;
    const body = isBlock ? { attributes: [], blocks: [syntax] } : { attributes: [syntax], blocks: [] };
    const lookups = allAttributes(body).flatMap(({ value }) => lookupsIn(value, module));
    const name = isBlock ? (syntax.labels[0] ?? syntax.type) : syntax.name;
    if (lookups.length === 0) return [];
    const unsafe = unsafeAmong(lookups, body, stage === "once" ? outside : inside);
    return [{ declaration, body, name, stage, lookups, unsafe, searchedBody: bodyAround(unsafe, body) }];
  };
  if (declaration.kind === "variable" || (declaration.kind === "resource" && declaration.inCheck)) return [];
  if (declaration.kind === "local") return part(declaration.syntax, "once");
  if (declaration.kind === "output") return part(attributeOf(declaration.syntax, "value"), "once");
  const { attributes, blocks } = declaration.arguments;
  return [
    ...part(declaration.kind === "resource" ? triggersOf(declaration) : undefined, "trigger"),
    ...part(declaration.count ?? declaration.forEach, "once"),
    ...[...attributes, ...blocks].flatMap((syntax) => part(syntax, "instance")),
    ...(declaration.kind === "resource" ? declaration.provisioners : []).flatMap((syntax) => part(syntax, "apply")),
  ];
}

/** A provider's arguments are evaluated as locals are, though nothing can refer to them. */
function providerArguments({ otherBlocks }: Module): Iterable<Local> {
  const found = new Map<string, Local>();
  for (const block of otherBlocks) {
    if (block.type !== "provider" || block.blocks.some(({ type }) => type === "dynamic")) continue;
    const provider = [...block.labels, literalString(attributeOf(block, "alias")?.value) ?? []].flat().join(".");
    for (const syntax of allAttributes(block)) {
      const id = `provider.${provider}.${syntax.name}`;
      found.set(id, { kind: "local", id, name: syntax.name, syntax, value: syntax.value });
    }
  }
  return found.values();
}

const knownParts = new WeakMap<Surroundings, readonly Part[]>();

export const sitesOf = (source: RootSource): LookupSite[] =>
  [...surroundingsByNode(source)].flatMap(([node, outside]) => {
    const { module } = node;
    const parts =
      knownParts.get(outside) ??
      [...module.declarations.values(), ...providerArguments(module)].flatMap((each) => partsOf(each, outside));
    knownParts.set(outside, parts);
    return parts.map((part) => ({ ...part, node }));
  });

/** A scope for each instance of a declaration that is known to exist. */
export function scopesOf({ node, declaration }: Located, evaluation: Evaluation): Scope[] {
  const scopes: Scope[] = [];
  for (const module of evaluation.instancesOf(node)) {
    if (declaration.kind === "resource" || declaration.kind === "module") {
      const { repetitions = [] } = evaluation.expansion(module, declaration).value;
      for (const { bindings } of repetitions) scopes.push(evaluation.scope(module, bindings));
    } else scopes.push(evaluation.scope(module));
  }
  return scopes;
}

/** Whether the `count` or `for_each` of a block is unknown. */
export const hasUnknownInstances = ({ node, declaration }: Located, evaluation: Evaluation): boolean =>
  "count" in declaration &&
  evaluation.instancesOf(node).some((module) => !evaluation.expansion(module, declaration).value.repetitions);

/** The failures in what a declaration evaluates once: its value, or its `count` or `for_each`. */
export const ownFailures = ({ node, declaration }: Located, evaluation: Evaluation): Failure[] =>
  evaluation
    .instancesOf(node)
    .flatMap((module) =>
      declaration.kind === "resource" || declaration.kind === "module"
        ? evaluation.expansion(module, declaration).failures
        : evaluation.named(module, declaration).failures,
    );

export const instanceFailures = (block: Located, body: Body, evaluation: Evaluation): Failure[] =>
  scopesOf(block, evaluation).flatMap((scope) => {
    evaluateBody(body, scope);
    return scope.failures;
  });

/** @param body of a nested block, by default only what the search needs. A value, `count` or `for_each` is always whole. */
export const failuresAt = (site: LookupSite, evaluation: Evaluation, body = site.searchedBody): Failure[] =>
  site.stage === "once" ? ownFailures(site, evaluation) : instanceFailures(site, body, evaluation);
