// The sinks through which a planted value may reach a report.
import { computeMd5 } from "./transforms.ts";

export interface SinkInput {
  readonly name: string;
  readonly expression: string;
  readonly objectVariable: string | undefined;
}

export interface Sink {
  readonly label: string;
  /** Returns the blocks of the base, which are also applied. Absent if the pull request adds the sink. */
  readonly formatBase?: (input: SinkInput) => string;
  readonly formatHead: (input: SinkInput) => string;
  readonly compute?: (value: string) => string;
  /** Terraform must know the value during the plan. */
  readonly needsKnownValue?: boolean;
  /** A report may omit even a harmless value here, so the sink has no harmless twin. */
  readonly mayOmitValue?: boolean;
}

const formatResource = (name: string, body: string) => `resource "terraform_data" "${name}" {\n${body}\n}`;

type FormatArgument = (expression: string) => string;

/** Creates a sink that is the argument `input` of a resource. */
const createInputSink = (label: string, head: FormatArgument, base?: FormatArgument): Sink => ({
  label,
  formatBase: base && (({ name, expression }) => formatResource(name, `input = ${base(expression)}`)),
  formatHead: ({ name, expression }) => formatResource(name, `input = ${head(expression)}`),
});

const formatOutput = (name: string, value: string) => `output "${name}" { value = nonsensitive(${value}) }`;
const formatForEach = ({ name, expression }: SinkInput) =>
  formatResource(name, `for_each = toset([nonsensitive(${expression})])\ninput = "${name}"`);
const formatNumber: FormatArgument = (expression) => `parseint(substr(md5(${expression}), 0, 12), 16)`;
const computeNumber = (value: string) => String(parseInt(computeMd5(value).slice(0, 12), 16));
const formatFailingCondition = (expression: string) =>
  `condition = !var.enabled\nerror_message = "Rejected \${${expression}}."`;

/** Blocks that the head adds for the sinks. The `id` of the new resource is unknown. */
export const SHARED_HEAD_BLOCKS = `${formatResource("pending", "")}\nvariable "enabled" { default = true }`;

export const CHANGE_SINKS: Sink[] = [
  createInputSink("created value", (value) => value),
  createInputSink("created JSON", (value) => `jsonencode({ a = [${value}] })`),
  createInputSink("created YAML", (value) => `yamlencode({ a = ${value} })`),
  createInputSink("created map key", (value) => `{ (${value}) = "new" }`),
  createInputSink(
    "new value",
    (value) => value,
    () => '"old"',
  ),
  {
    ...createInputSink(
      "old value",
      () => '"new"',
      (value) => value,
    ),
    mayOmitValue: true,
  },
  createInputSink(
    "edited template",
    (value) => `"new-\${${value}}"`,
    (value) => `"old-\${${value}}"`,
  ),
  createInputSink(
    "edited list",
    (value) => `["new", ${value}]`,
    (value) => `["old", ${value}]`,
  ),
  createInputSink(
    "map key",
    (value) => `{ (${value}) = "new" }`,
    (value) => `{ (${value}) = "old" }`,
  ),
  {
    ...createInputSink(
      "removed map key",
      () => '{ a = "kept" }',
      (value) => `{ a = "kept", (${value}) = "old" }`,
    ),
    mayOmitValue: true,
  },
  { ...createInputSink("new number", formatNumber), compute: computeNumber },
  { ...createInputSink("old number", () => "1", formatNumber), compute: computeNumber, mayOmitValue: true },
  createInputSink("partly unknown object", (value) => `{ a = ${value}, b = terraform_data.pending.id }`),
  {
    ...createInputSink("partly unknown JSON", (value) => `jsonencode({ a = ${value}, b = terraform_data.pending.id })`),
    mayOmitValue: true,
  },
  {
    ...createInputSink(
      "partly unknown template",
      (value) => `"\${${value}}:\${terraform_data.pending.id}"`,
      (value) => `"\${${value}}:old"`,
    ),
    mayOmitValue: true,
  },
  { label: "new output", formatHead: ({ name, expression }) => formatOutput(name, expression) },
  {
    label: "old output",
    formatBase: ({ name, expression }) => formatOutput(name, expression),
    formatHead: ({ name }) => formatOutput(name, '"new"'),
    mayOmitValue: true,
  },
  {
    label: "destroyed resource",
    formatBase: ({ name, expression }) => formatResource(name, `input = { name = ${expression} }`),
    formatHead: () => "",
    mayOmitValue: true,
  },
  {
    label: "replacement trigger",
    formatBase: ({ name }) => formatResource(name, 'triggers_replace = "old"'),
    formatHead: ({ name, expression }) => formatResource(name, `triggers_replace = ${expression}`),
  },
  { label: "created instance key", formatHead: formatForEach, needsKnownValue: true },
  {
    label: "destroyed instance key",
    formatBase: formatForEach,
    formatHead: () => "",
    needsKnownValue: true,
    // The key is hidden if plangate cannot evaluate the base's expression to it.
    mayOmitValue: true,
  },
  {
    label: "key in a suggested moved block",
    formatBase: ({ name }) => formatResource(name, `count = 1\ninput = "${name}"`),
    formatHead: formatForEach,
    needsKnownValue: true,
  },
  {
    label: "warning of a check block",
    formatHead: ({ name, expression }) => `check "${name}" {\nassert {\n${formatFailingCondition(expression)}\n}\n}`,
    needsKnownValue: true,
    // A report lists a limited number of failed checks.
    mayOmitValue: true,
  },
  {
    label: "witness",
    // A witness either repeats the variable that contains the value, or is derived from the condition.
    formatHead: ({ name, expression, objectVariable }) =>
      objectVariable
        ? formatResource(name, `input = ${objectVariable}.items[0]`)
        : [
            `variable "${name}" { default = "a" }`,
            formatResource(name, `count = var.${name} == nonsensitive(${expression}) ? 0 : 1`),
            `output "${name}" { value = terraform_data.${name}[0].id }`,
          ].join("\n"),
    needsKnownValue: true,
    mayOmitValue: true,
  },
];

/**
 * Makes `expression` unknown during validation. An error there would stop Terraform before the plan, which evaluates
 * the paths that start at a variable or a data source.
 */
const deferToPlan: FormatArgument = (expression) => `(var.enabled ? ${expression} : "")`;

const createErrorSink = (label: string, format: FormatArgument, mayOmitValue = false): Sink => ({
  ...createInputSink(`error of ${label}`, (value) => format(deferToPlan(value))),
  needsKnownValue: true,
  mayOmitValue,
});

/** Each of these makes the plan fail with an error that quotes the value. */
export const ERROR_SINKS: Sink[] = [
  createErrorSink("tonumber()", (value) => `tonumber(${value})`),
  createErrorSink("file()", (value) => `file(${value})`),
  createErrorSink("cidrhost()", (value) => `cidrhost(${value}, 1)`),
  createErrorSink("a duplicate key", (value) => `{ for item in [1, 2] : (${value}) => item }`),
  createErrorSink("lookup()", (value) => `lookup(tomap({ a = 1 }), ${value})`, true),
  createErrorSink("an index", (value) => `{ a = 1 }[${value}]`, true),
  {
    label: "error of a precondition",
    formatHead: ({ name, expression }) =>
      formatResource(name, `lifecycle {\nprecondition {\n${formatFailingCondition(expression)}\n}\n}`),
    needsKnownValue: true,
  },
  {
    label: "error in an instance",
    formatHead: ({ name, expression }) =>
      formatResource(name, `for_each = toset([nonsensitive(${expression})])\ninput = tonumber(each.key)`),
    needsKnownValue: true,
  },
];
