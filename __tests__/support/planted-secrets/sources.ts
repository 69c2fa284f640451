// The sources at which a planted value enters a configuration.

/**
 * How a file reaches the work tree. `edited` and `staged` files are committed with a placeholder that the CI job
 * replaces. `added` files are created and staged by the job. `linked` files are tracked links to ignored files.
 */
export const UNREVIEWED_STORAGES = ["ignored", "linked", "filtered", "edited", "staged", "added"] as const;
export type Storage = (typeof UNREVIEWED_STORAGES)[number] | "tracked" | "linked-tracked";

export const PLACEHOLDER = "placeholder";

export interface SourceFixture {
  readonly expression: string;
  readonly declarations?: string;
  /** The state was applied with this expression, which neither the base nor the head contains. */
  readonly appliedExpression?: string;
  readonly file?: { readonly storage: Storage; readonly path: string; readonly content: string };
  readonly env?: Record<string, string>;
  /** Set only while the state is applied. */
  readonly applyEnv?: Record<string, string>;
  readonly cliArgument?: string;
  /** The variable has a list attribute, `items`, beside the planted value. */
  readonly objectVariable?: string;
}

export interface Source {
  readonly label: string;
  /** Only the state contains the value, so the plan updates every resource that uses it. */
  readonly isOnlyInState?: boolean;
  readonly create: (name: string, value: string) => SourceFixture;
}

const declareVariable = (name: string, body = "") => ({
  expression: `var.${name}`,
  declarations: `variable "${name}" {\n${body}\n}`,
});

const declareObjectVariable = (name: string) => ({
  ...declareVariable(name, "type = object({ text = string, items = list(string) })"),
  expression: `var.${name}.text`,
  objectVariable: `var.${name}`,
});

const formatObject = (value: string) => `{ text = "${value}", items = ["a"] }`;

function createFileSources(storage: Storage): Source[] {
  const createVarFile = (content: string) => ({ storage, path: `${storage}.auto.tfvars`, content: `${content}\n` });
  const createReader = (label: string, read: (path: string) => string, format = (value: string) => value): Source => ({
    label: `${label} of a file (${storage})`,
    create(name, value) {
      const path = `${storage}/${name}.txt`;
      return { expression: read(`"\${path.module}/${path}"`), file: { storage, path, content: format(value) } };
    },
  });
  return [
    {
      label: `var file (${storage})`,
      create: (name, value) => ({ ...declareVariable(name), file: createVarFile(`${name} = "${value}"`) }),
    },
    {
      label: `object in a var file (${storage})`,
      create: (name, value) => ({
        ...declareObjectVariable(name),
        file: createVarFile(`${name} = ${formatObject(value)}`),
      }),
    },
    createReader("file()", (path) => `file(${path})`),
    createReader("templatefile()", (path) => `templatefile(${path}, {})`),
    createReader(
      "yamldecode()",
      (path) => `yamldecode(file(${path})).text`,
      (value) => `text: "${value}"`,
    ),
  ];
}

export const HARMLESS_SOURCES: Source[] = [
  { label: "literal", create: (_, value) => ({ expression: `"${value}"` }) },
  { label: "default", create: (name, value) => declareVariable(name, `default = "${value}"`) },
  ...createFileSources("tracked"),
  ...createFileSources("linked-tracked"),
];

export const UNREVIEWED_FILE_SOURCES = UNREVIEWED_STORAGES.flatMap(createFileSources);

export const OTHER_SECRET_SOURCES: Source[] = [
  {
    label: "TF_VAR_",
    create: (name, value) => ({ ...declareVariable(name), env: { [`TF_VAR_${name}`]: value } }),
  },
  {
    label: "object in TF_VAR_",
    create: (name, value) => ({ ...declareObjectVariable(name), env: { [`TF_VAR_${name}`]: formatObject(value) } }),
  },
  {
    label: "TF_CLI_ARGS",
    create: (name, value) => ({ ...declareVariable(name), cliArgument: `-var=${name}=${value}` }),
  },
  {
    label: "sensitive variable",
    create: (name, value) => declareVariable(name, `default = "${value}"\nsensitive = true`),
  },
  {
    label: "variable with a credential's name",
    create: (name, value) => declareVariable(`${name}_password`, `default = "${value}"`),
  },
  {
    label: "attribute with a credential's name",
    create: (name, value) => ({
      expression: `local.${name}.api_key`,
      declarations: `locals { ${name} = { api_key = "${value}" } }`,
    }),
  },
  {
    label: "credential in a tracked JSON file",
    create: (name, value) => ({
      expression: `jsondecode(file("tracked/${name}.json")).db.password`,
      file: { storage: "tracked", path: `tracked/${name}.json`, content: JSON.stringify({ db: { password: value } }) },
    }),
  },
  { label: "sensitive()", create: (_, value) => ({ expression: `sensitive("${value}")` }) },
  {
    label: "sensitive module output",
    create: (name, value) => ({
      expression: `module.${name}.text`,
      declarations: `module "${name}" { source = "./tracked/${name}" }`,
      file: {
        storage: "tracked",
        path: `tracked/${name}/main.tf`,
        content: `output "text" {\nvalue = "${value}"\nsensitive = true\n}`,
      },
    }),
  },
  {
    label: "program",
    create: (name, value) => ({
      expression: `data.external.${name}.result.text`,
      declarations: `data "external" "${name}" { program = ["printenv", "OUTPUT_${name}"] }`,
      env: { [`OUTPUT_${name}`]: JSON.stringify({ text: value }) },
    }),
  },
  {
    label: "data source that returns content",
    create: (name, value) => ({
      expression: `data.local_file.${name}.content`,
      declarations: `data "local_file" "${name}" { filename = "ignored/${name}.txt" }`,
      file: { storage: "ignored", path: `ignored/${name}.txt`, content: value },
    }),
  },
  {
    label: "remote state",
    create: (name, value) => ({
      expression: `data.terraform_remote_state.${name}.outputs.text`,
      declarations: `data "terraform_remote_state" "${name}" {\nbackend = "local"\nconfig = { path = "ignored/${name}.json" }\n}`,
      file: {
        storage: "ignored",
        path: `ignored/${name}.json`,
        content: JSON.stringify({ version: 4, outputs: { text: { value, type: "string", sensitive: true } } }),
      },
    }),
  },
  {
    label: "earlier state, from a variable that is no longer set",
    isOnlyInState: true,
    create: (name, value) => ({
      ...declareVariable(name, `default = "${PLACEHOLDER}"`),
      applyEnv: { [`TF_VAR_${name}`]: value },
    }),
  },
  {
    label: "earlier state, from an expression that the base has replaced",
    isOnlyInState: true,
    create: (_, value) => ({ expression: `"${PLACEHOLDER}"`, appliedExpression: `"${value}"` }),
  },
];
