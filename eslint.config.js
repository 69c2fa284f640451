import { readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

// From the top down: a folder may import only from the folders after it.
const layers = [
  "cli",
  "github",
  "pipeline",
  "render",
  "policy",
  "proof",
  "rules",
  "redaction",
  "runner",
  "analysis",
  "roots",
  "settings",
  "edits",
  "report",
  "git",
  "engine",
  "eval",
  "providers",
  "modules",
  "hcl",
];

const importsAbove = (layer) => ({
  regex: `^(\\.\\./)+((${layers.slice(0, layers.indexOf(layer)).join("|")})/|(action|cli)\\.ts$)`,
  message: "Imports point down the list of layers in eslint.config.js.",
});

const forbidImports = (files, ...patterns) => ({
  files: [files],
  rules: { "no-restricted-imports": ["error", { patterns }] },
});

const ruleFolders = readdirSync(new URL("src/rules", import.meta.url)).filter((name) => !name.endsWith(".ts"));

const importsPointDown = [
  ...layers.slice(1).map((layer) => forbidImports(`src/${layer}/**/*.ts`, importsAbove(layer))),
  forbidImports("src/rules/*/**/*.ts", importsAbove("rules"), {
    regex: `^(\\.\\./)+(rules/)?(${ruleFolders.join("|")})/|^\\.\\./index\\.ts$`,
    message: "No rule imports another. What rules share belongs in src/analysis.",
  }),
];

const sourceText = (path) => `[${path}callee.name=/^(textOf|spell|serializeSyntax)$/]`;
const STRING_SEARCH = "/^(includes|startsWith|endsWith|indexOf|lastIndexOf|search|match|matchAll)$/";

// A comment, a string or a line break changes what a search of source text finds.
const noSourceTextSearch = {
  files: ["src/{rules,analysis,proof}/**/*.ts"],
  rules: {
    "no-restricted-syntax": [
      "error",
      ...[
        `CallExpression[callee.property.name=/^(test|exec)$/] CallExpression${sourceText("")}`,
        `MemberExpression[property.name=${STRING_SEARCH}]${sourceText("object.")}`,
        `MemberExpression[property.name=${STRING_SEARCH}][object.property.name="text"][object.object.property.name=/^(file|source)$/]`,
        `CallExpression[callee.property.name=/^(get|has|includes|startsWith|endsWith)$/] > CallExpression[callee.name="textOf"]`,
        `BinaryExpression[operator=/^[!=]==$/] > CallExpression[callee.name="textOf"]`,
      ].map((selector) => ({ selector, message: "Ask the syntax tree, not its text: see src/hcl/queries.ts." })),
    ],
  },
};

export default typescript.config(
  { ignores: ["dist/", "coverage/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-assertions": ["error", { assertionStyle: "never" }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  importsPointDown,
  noSourceTextSearch,
);
