import { appendArgument, prependArgument, replaceText, type TextChange } from "../../../edits/text-changes.ts";
import { hasExpression, isHeredoc } from "../../../hcl/queries.ts";
import type { Attribute } from "../../../hcl/syntax.ts";
import { allAttributes, attributeOf } from "../../../hcl/walk.ts";
import type { Module, Resource } from "../../../modules/module.ts";
import type { Located } from "../../../modules/tree.ts";
import { isUnset } from "../../agreement.ts";
import { instancesIn, type PlannedRoot } from "../../planned-root.ts";
import { lastResultOf, queryOf } from "../arguments-and-results.ts";
import type { DeferralCause, Dependency } from "../causes.ts";
import { deferralOf } from "../deferral.ts";
import { flattened, isIdentity } from "../query-matching.ts";
import { type CreationCondition, ONLY_AT_CREATION } from "./creation-condition.ts";
import { addVariable, freeName, localsAbove } from "./new-declarations.ts";

// A read with an unknown argument waits for all that the argument refers to. So an argument that is unknown only while
// a dependency is being created keeps the order of a first apply, and no update of the dependency defers the read.
//
// ```hcl
// locals { db_can_be_read = google_project_service.secrets.id != "" }
// data "google_secret_manager_secret_version" "db" { secret = local.db_can_be_read ? "db" : null }
// ```

/** What some reads have to wait for in a first apply. */
export interface FirstApplyWait {
  readonly cause: DeferralCause;
  readonly dependencies: readonly Dependency[];
  readonly condition: CreationCondition;
}

/** Gives an expression of the cause's module a name by which the read's module can use it. */
type Naming = (
  wanted: string,
  expression: string,
  otherwise: string,
) => { reference: string; changes: TextChange[] } | undefined;

const SCOPES = ["project_id", "project"];

function unknownUnless(condition: string, { value }: Attribute): TextChange[] {
  const [open, close] = value.kind === "conditional" ? ["(", ")"] : ["", ""];
  return [
    replaceText({ ...value, end: value.start }, `${condition} ? ${open}`),
    replaceText({ ...value, start: value.end }, `${close} : null`),
  ];
}

/** An argument that is set in every instance of a read, at best one that names its object. Two nulls are never unknown. */
function argumentToDelay(root: PlannedRoot, read: Located<Resource>): Attribute | undefined {
  const queries = instancesIn(deferralOf(root).whatIf.evaluation, read).map((instance) => queryOf(root, instance));
  const { attributes, blocks } = read.declaration.arguments;
  const written = [...attributes, ...blocks.filter(({ type }) => type === "metadata").flatMap(allAttributes)];
  const set = written.filter(
    (argument) =>
      !hasExpression(argument, isHeredoc) &&
      queries.every((query) => !isUnset(flattened(query.arguments)[argument.name])),
  );
  return set.find(({ name }) => queries.every((query) => isIdentity(query, name))) ?? set[0];
}

/** For a read with no argument: the project that it finds by default, as a resource that it waits for has it. */
function scopeToBorrow(
  root: PlannedRoot,
  read: Located<Resource>,
  { cause, dependencies }: FirstApplyWait,
): { name: string; expression: string } | undefined {
  const results = instancesIn(root.planned, read).map((instance) => lastResultOf(root, instance));
  const name = SCOPES.find((each) => results.every((result) => !isUnset(result?.[each])));
  if (name === undefined || attributeOf(read.declaration.arguments, name)) return undefined;
  const behind = deferralOf(root).causes.resourcesBehind(dependencies);
  const candidates = behind.flatMap(({ node, declaration }) =>
    node === cause.owner.node && declaration.kind === "resource"
      ? SCOPES.map((attribute) => ({ node, declaration, attribute }))
      : [],
  );
  const lender = candidates.find((resource) => {
    const scopes = root
      .changesOf(resource)
      .map(({ after }) => after[resource.attribute])
      .filter((scope) => scope !== undefined);
    return scopes.length > 0 && scopes.every((scope) => results.every((result) => result?.[name] === scope));
  });
  if (!lender) return undefined;
  const {
    declaration: { id, count, forEach },
    attribute,
  } = lender;
  const expression =
    (count ?? forEach) ? `try([for instance in ${id} : instance.${attribute}][0], null)` : `${id}.${attribute}`;
  return { name, expression };
}

function delayRead(
  root: PlannedRoot,
  read: Located<Resource>,
  wait: FirstApplyWait,
  give: Naming,
): TextChange[] | undefined {
  const { declaration } = read;
  // With a condition, a read waits for every change of whatever its arguments come from.
  if ((declaration.lifecycle?.blocks.length ?? 0) > 0) return undefined;
  const argument = argumentToDelay(root, read);
  if (argument) {
    const named = give(`${declaration.name}_can_be_read`, wait.condition.text, "true");
    return named && [...named.changes, ...unknownUnless(named.reference, argument)];
  }
  const scope = scopeToBorrow(root, read, wait);
  const named =
    scope && give(`${declaration.name}_${scope.name}`, `${wait.condition.text} ? ${scope.expression} : null`, "null");
  return named && [...named.changes, prependArgument(declaration.syntax, `${scope.name} = ${named.reference}`)];
}

/** Two reads of different types may have one name, and each gets its own local or variable. */
function nameFor(module: Module, kind: "local" | "var", read: Resource, wanted: string): string {
  const isShared = [...module.declarations.values()].some(
    (other) => other !== read && other.id.startsWith("data.") && other.name === read.name,
  );
  const prefix = isShared ? `${read.type.replace(/^[^_]+_/, "")}_` : "";
  return freeName(module, kind, prefix + wanted);
}

const asLocal =
  ({ node, declaration }: Located<Resource>): Naming =>
  (wanted, expression) => {
    const name = nameFor(node.module, "local", declaration, wanted);
    return {
      reference: `local.${name}`,
      changes: [localsAbove(declaration.syntax, [ONLY_AT_CREATION, `${name} = ${expression}`])],
    };
  };

const asVariable =
  (call: DeferralCause["owner"], read: Located<Resource>): Naming =>
  (wanted, expression, otherwise) => {
    const name = nameFor(read.node.module, "var", read.declaration, wanted);
    const variable = addVariable(read.node.module, name, [
      `description = "Unknown until ${read.declaration.id} can be read."`,
      `default     = ${otherwise}`,
    ]);
    return (
      variable && {
        reference: `var.${name}`,
        changes: [variable, appendArgument(call.declaration.syntax, `${name} = ${expression}`)],
      }
    );
  };

/** The changes that make a data source wait for the creation of its own dependencies. */
export function delayOwnRead(
  root: PlannedRoot,
  read: Located<Resource>,
  wait: FirstApplyWait,
): TextChange[] | undefined {
  const changes = delayRead(root, read, wait, asLocal(read));
  return changes && [...changes, ...wait.condition.changes];
}

/**
 * The changes that make some reads in a module wait for the creation of the call's dependencies, each through a variable
 * of its own. An argument that the module has already would be unknown to its resources too, and have them replaced.
 */
export function delayInModule(
  root: PlannedRoot,
  reads: readonly Located<Resource>[],
  wait: FirstApplyWait,
): TextChange[] | undefined {
  const { owner } = wait.cause;
  const child = owner.node.children.get(owner.declaration.name);
  const changes = reads.map((read) =>
    read.node === child && !child.downloaded ? delayRead(root, read, wait, asVariable(owner, read)) : undefined,
  );
  return changes.includes(undefined)
    ? undefined
    : [...changes.flatMap((each) => each ?? []), ...wait.condition.changes];
}
