// The steps between the source of a planted value and its sink.
import { createHash } from "node:crypto";

export interface Transform {
  readonly format: (input: string, name: string) => string;
  readonly declare?: (input: string, name: string) => string;
  /** Computes the result, if it differs from the input. */
  readonly compute?: (value: string) => string;
  /** The result is unknown until the declared resource is applied. */
  readonly isResource?: boolean;
}

export const computeMd5 = (value: string) => createHash("md5").update(value).digest("hex");

/** The files that the transforms refer to. */
export const TRANSFORM_FILES = {
  "echo.tftpl": "${text}",
  "echo/main.tf": 'variable "input" { type = object({ text = string }) }\noutput "text" { value = var.input.text }',
};

export const TRANSFORMS: Transform[] = [
  { format: (input) => `upper(${input})`, compute: (value) => value.toUpperCase() },
  { format: (input) => `strrev(${input})`, compute: (value) => value.split("").reverse().join("") },
  { format: (input) => `base64encode(${input})`, compute: (value) => Buffer.from(value).toString("base64") },
  { format: (input) => `md5(${input})`, compute: computeMd5 },
  { format: (input) => `substr(${input}, 1, 60)`, compute: (value) => value.slice(1, 61) },
  { format: (input) => `"a-\${${input}}"`, compute: (value) => `a-${value}` },
  { format: (input) => `jsondecode(jsonencode([${input}]))[0]` },
  { format: (input) => `yamldecode(yamlencode({ a = ${input} })).a` },
  { format: (input) => `try(nonsensitive(${input}), "")` },
  { format: (input) => `(terraform.workspace == "default" ? ${input} : "")` },
  { format: (input) => `(timeadd("2020-01-01T00:00:00Z", "1h") != "" ? ${input} : "")` },
  { format: (input) => `join("", [for character in split("", ${input}) : character])` },
  { format: (input) => `join("", [for row in csvdecode("a\\n1") : ${input}])` },
  { format: (input) => `keys({ (${input}) = 1 })[0]` },
  { format: (input) => `lookup(merge({ a = "" }, { a = ${input} }), "a")` },
  { format: (input) => `one(distinct(compact(flatten([[${input}]]))))` },
  { format: (input) => `values(zipmap(["a"], [${input}]))[0]` },
  { format: (input) => `templatefile("echo.tftpl", { text = ${input} })` },
  { format: (input) => `format("%s", coalesce("", ${input}))` },
  {
    format: (_, name) => `local.${name}.a[0]`,
    declare: (input, name) => `locals { ${name} = { a = [${input}], b = "" } }`,
  },
  {
    format: (_, name) => `module.${name}.text`,
    declare: (input, name) => `module "${name}" {\nsource = "./echo"\ninput = { text = ${input} }\n}`,
  },
  {
    format: (_, name) => `terraform_data.${name}.output`,
    declare: (input, name) => `resource "terraform_data" "${name}" { input = ${input} }`,
    isResource: true,
  },
  {
    format: (_, name) => `terraform_data.${name}["a"].input`,
    declare: (input, name) =>
      `resource "terraform_data" "${name}" {\nfor_each = { a = [${input}] }\ninput = each.value[0]\n}`,
    isResource: true,
  },
];
