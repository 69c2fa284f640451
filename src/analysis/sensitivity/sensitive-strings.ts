import type { PlannedRoot } from "../planned-root.ts";
import { environmentArguments } from "../../engine/arguments.ts";
import type { Recorded } from "../../engine/state.ts";
import type { EnvironmentVariables } from "../../engine/process.ts";
import type { SuppliedVariables } from "../../eval/inputs.ts";
import { isJsonArray, isJsonObject, type Json, memberOf, stringsIn, toJson } from "../../eval/json.ts";
import { holdsSecret, type Value } from "../../eval/value.ts";
import { assign } from "../../eval/variable.ts";
import { allAttributes, literalString } from "../../hcl/walk.ts";
import type { Variable } from "../../modules/module.ts";
import { FOREIGN_READS } from "../../providers/index.ts";
import { secrecyByName } from "./secret-names.ts";

/** What the job passes to the engine from outside the repository. */
export interface JobInputs {
  readonly env: EnvironmentVariables;
  readonly initEnv: Readonly<Record<string, string>>;
  readonly tokens: readonly string[];
  readonly supplied: SuppliedVariables;
  readonly backendValues: readonly string[];
}

export interface SensitiveStrings {
  readonly values: readonly string[];
  /** The text that replaces each value. If absent, the default applies. */
  readonly label?: string;
  /** The values are known secrets. Any other value may be shown where the repository has the same string. */
  readonly isCertain?: true;
}

function maskedStrings(json: Json | undefined, mask: Json | undefined): string[] {
  if (mask === true) return stringsIn(json);
  if (isJsonArray(mask)) return mask.flatMap((part, index) => maskedStrings(memberOf(json, index), part));
  return isJsonObject(mask)
    ? Object.entries(mask).flatMap(([key, part]) => maskedStrings(memberOf(json, key), part))
    : [];
}

const secretStrings = (value: Value | undefined): string[] =>
  value && holdsSecret(value) ? stringsIn(toJson(value)) : [];

type NamedValue = readonly [name: string, value: unknown];

const recordsOf = ({ plan, facts }: PlannedRoot): Recorded[] => [
  ...plan.reads.values(),
  ...(facts.stored?.values() ?? []),
];

function valuesInRecords(root: PlannedRoot): string[] {
  return [
    ...[...root.plan.changes.values()].flatMap((change) => [
      ...maskedStrings(change.before, change.beforeSensitive),
      ...maskedStrings(change.after, change.afterSensitive),
    ]),
    ...root.plan.invocations.flatMap(({ config, sensitive }) => maskedStrings(config, sensitive)),
    ...recordsOf(root).flatMap(({ values, sensitive }) => maskedStrings(values, sensitive)),
  ];
}

/**
 * `terraform_remote_state` does not tell which outputs are sensitive. Most are ids and names that a report needs,
 * so all of them count only where the plan failed, and a message may quote the one that it failed on.
 */
function remoteOutputs(root: PlannedRoot): string[] {
  return recordsOf(root).flatMap(({ address, values: { outputs } }) =>
    FOREIGN_READS.has(address.type) && isJsonObject(outputs)
      ? Object.entries(outputs).flatMap(([name, value]) =>
          root.plan.errored || secrecyByName(name) !== "none" ? stringsIn(value) : [],
        )
      : [],
  );
}

/** The values in the engine's options. One that is mistyped, such as `-var token:abc`, is quoted whole in its error. */
function optionTexts({ env }: JobInputs): string[] {
  const words = [...environmentArguments(env, "init"), ...environmentArguments(env, "plan")];
  const values = words.map((word) => word.replace(/^--?[a-z-]+(=|$)/, ""));
  const isPlain = (value: string): boolean => /^(true|false|\d+[hms]?)$|\.(tfvars|tfbackend|hcl|json)$/.test(value);
  const isAddress = (at: number): boolean => /^--?(target|exclude|replace)\b/.test(words[at] ?? "");
  return values.filter((value, at) => !isPlain(value) && !isAddress(at) && !isAddress(at - 1));
}

/** The base's too, as a state still holds what was made from a variable that the pull request deletes. */
function variablesOf({ facts }: PlannedRoot): { variable: Variable; texts: string[] }[] {
  return [facts.base ?? [], facts.head].flat().flatMap(({ tree, inputs }) =>
    [...tree.module.declarations.values()]
      .filter((declaration) => declaration.kind === "variable")
      .map((variable) => {
        const given = inputs.get(variable.name);
        return { variable, texts: [given, assign(variable, given)].flatMap(secretStrings) };
      }),
  );
}

/** The values that nothing but a name such as `password` may mark. Older engines mark nothing in a state. */
function namedValues({ env, initEnv }: JobInputs, root: PlannedRoot): NamedValue[] {
  const settings = root.tree.module.otherBlocks.flatMap(allAttributes);
  return [
    ...Object.entries(env),
    ...Object.entries(initEnv),
    ...settings.map(({ name, value }): NamedValue => [name, literalString(value)]),
    ...variablesOf(root).flatMap(({ variable, texts }) => texts.map((text): NamedValue => [variable.name, text])),
    ...recordsOf(root).flatMap(({ values }) => Object.entries(values)),
  ];
}

/** A switch such as `USE_SECRETS=true` is none of them. */
const valuesNamedAs = (secrecy: "secret" | "possible", named: readonly NamedValue[]): string[] =>
  named.flatMap(([name, value]) =>
    typeof value === "string" && secrecyByName(name) === secrecy && !/^(true|false|0|1)$/i.test(value) ? value : [],
  );

/** Lists the strings that no output may contain. If a string occurs in several groups, the last label applies. */
export function listSensitiveStrings(root: PlannedRoot, job: JobInputs): SensitiveStrings[] {
  const named = namedValues(job, root);
  const variables = variablesOf(root);
  const assignments = [
    ...job.supplied.environment,
    ...job.supplied.options.flatMap((option) => ("name" in option ? [[option.name, option.text] as const] : [])),
  ];
  return [
    { values: remoteOutputs(root), label: "(output of another root)" },
    { values: optionTexts(job), label: "(value of an option)" },
    { values: [...valuesNamedAs("possible", named), ...Object.values(job.initEnv)] },
    {
      values: [
        ...valuesInRecords(root),
        ...job.tokens,
        ...valuesNamedAs("secret", named),
        ...variables.flatMap(({ variable, texts }) => (variable.sensitive ? texts : [])),
      ],
      isCertain: true,
    },
    { values: job.backendValues, label: "(backend config)" },
    ...assignments.map(([name, text]) => ({ values: [text], label: `(value of var.${name})` })),
    ...variables.map(({ variable, texts }) => ({ values: texts, label: `(value of ${variable.id})` })),
  ];
}
