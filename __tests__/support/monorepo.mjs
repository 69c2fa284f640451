// A generated repository of 500 roots and 5,000 files, for a test and a benchmark of `plangate roots`.

const ROOTS = 500;
const SERVICES = 50;
const PARTS = 25;
const TEMPLATES = 20;

const range = (length) => Array.from({ length }, (_, index) => index);
const rootPath = (root) => `stacks/team-${root % 10}/app-${root}`;

const resources = (name) =>
  range(4)
    .map(
      (n) => `resource "terraform_data" "${name}_${n}" {\n  input = { name = "\${var.name}-${n}", tier = ${n} }\n}\n`,
    )
    .join("\n");

const moduleFiles = (folder, main) => ({
  [`${folder}/main.tf`]: `${main}\n${resources("main")}`,
  [`${folder}/variables.tf`]: `variable "name" {\n  type        = string\n  description = "A prefix for names."\n}\n`,
  [`${folder}/outputs.tf`]: `output "id" {\n  value = terraform_data.main_0.id\n}\n`,
  [`${folder}/README.md`]: `# ${folder}\n`,
});

const call = (name, source) => `module "${name}" {\n  source = "${source}"\n  name   = var.name\n}\n`;

function rootFiles(root) {
  const folder = rootPath(root);
  const templates = "${path.module}/../../../templates";
  // One root in seven builds its path from a local, which takes a full parse to follow.
  const isBuilt = root % 7 === 0;
  const template = `"${isBuilt ? "${local.templates}" : templates}/boot-${root % TEMPLATES}.tftpl"`;
  return {
    ...moduleFiles(folder, call("service", `../../../modules/service-${root % SERVICES}`)),
    [`${folder}/backend.tf`]: `terraform {\n  backend "local" {}\n}\n`,
    [`${folder}/boot.tf`]: `resource "terraform_data" "boot" {\n  input = templatefile(${template}, { name = var.name })\n}\n`,
    [`${folder}/network.tf`]: `locals {\n  templates = ${isBuilt ? `"${templates}"` : "null"}\n}\n\n${resources("network")}`,
    [`${folder}/storage.tf`]: resources("storage"),
    [`${folder}/terraform.tfvars`]: `name = "app-${root}"\n`,
  };
}

const code = Object.assign(
  {},
  ...range(ROOTS).map(rootFiles),
  ...range(SERVICES).map((n) => moduleFiles(`modules/service-${n}`, call("part", `../parts/part-${n % PARTS}`))),
  ...range(PARTS).map((n) => moduleFiles(`modules/parts/part-${n}`, "")),
  ...range(TEMPLATES).map((n) => ({ [`templates/boot-${n}.tftpl`]: "hello ${name}\n" })),
);
const docs = range(5000 - Object.keys(code).length).map((n) => [`docs/page-${n}.md`, `# Page ${n}\n`]);

export const base = { ...code, ...Object.fromEntries(docs) };

/** A change to a nested module, a template and a README. */
export const head = {
  "modules/parts/part-7/extra.tf": resources("extra"),
  "templates/boot-3.tftpl": "goodbye ${name}\n",
  "modules/service-1/README.md": "# Changed\n",
};

export const affected = range(ROOTS)
  .filter((root) => (root % SERVICES) % PARTS === 7 || root % TEMPLATES === 3)
  .map(rootPath)
  .sort();
