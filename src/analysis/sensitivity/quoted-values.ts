// Tells the errors of the language whose text holds no value, and so can be shown at a place that takes from a secret.
import { posix } from "node:path";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { isStructural } from "../../engine/faults.ts";
import { templateOf } from "../../eval/template-file.ts";
import type { Attribute, Expression } from "../../hcl/syntax.ts";
import type { RootSource } from "../../roots/root-source.ts";
import { listExpressions } from "./sources.ts";

/** Errors of the language in which a value can stand only between quotes, or as a number. A function's may have it bare. */
const QUOTES_ITS_VALUES =
  /^(Unsupported attribute|Invalid index|Missing map element|Attempt to |Invalid (count|for_each|dynamic for_each) |Inconsistent conditional|Incorrect (attribute value|condition|key) type|Invalid (operand|template interpolation)|Null |Splat of null|Iteration over)/;

const MISSING_TEMPLATE_VARIABLE =
  /^Invalid value for "vars" parameter: vars map does not contain key "(?<name>[^"]*)"(?:, referenced at (?<template>.+):[\d,-]+)?\.$/;
const MISSING_FILE =
  /^Invalid value for "path" parameter: no file exists at "?(?<path>[^";]*)"?; this function [a-z ,]+\.$/;
const ERROR_IN_TEMPLATE =
  /^Call to function "templatefile" failed: (?<template>[^:]+):[\d,-]+: (?<summary>[^;]+); (?<detail>.*?)(?:, and \d+ other diagnostic\(s\))?\.$/;

const namesIn = (text: string): string[] => text.match(/[\p{L}\d_-]+/gu) ?? [];

function listNamesInExpression(expression: Expression): string[] {
  if (expression.kind === "literal") return namesIn(String(expression.value));
  return "name" in expression ? [expression.name] : [];
}

/** Returns the identifiers and the words of the string literals in `attributes`. */
const collectNames = (attributes: readonly Attribute[]): Set<string> =>
  new Set(
    attributes.flatMap((attribute) => [attribute.name, ...listExpressions(attribute).flatMap(listNamesInExpression)]),
  );

/** The engine reports a path relative to the root module, or to the repository root if the path was absolute. */
function findTemplate({ sources, tree }: RootSource, path: string): Attribute[] | undefined {
  const file = sources.read(posix.join(tree.module.folder, path)) ?? sources.read(path);
  const template = file && templateOf(file);
  return file && (template ? [{ ...template, name: "", value: template }] : []);
}

/** Returns true if `error` contains only the engine's own words, and names that occur in `attributes` of the failing file. */
export function quotesNoValue(error: Diagnostic, attributes: readonly Attribute[], root: RootSource): boolean {
  if (isStructural(error)) return true;
  const detail = error.detail.replace(/\s+/g, " ");
  const names = collectNames(attributes);

  const variable = MISSING_TEMPLATE_VARIABLE.exec(detail)?.groups;
  // The template of `templatestring` is a value, which may be made from a secret.
  if (variable) return /^[^<]/.test(variable.template ?? "") || names.has(variable.name ?? "");

  const path = MISSING_FILE.exec(detail)?.groups?.path;
  const folders = namesIn(error.file ?? "");
  if (path !== undefined) return namesIn(path).every((name) => names.has(name) || folders.includes(name));

  const inner = ERROR_IN_TEMPLATE.exec(detail)?.groups;
  if (inner) {
    const { template = "", summary = "", detail: innerDetail = "" } = inner;
    const body = findTemplate(root, template);
    return body !== undefined && quotesNoValue({ summary, detail: innerDetail }, body, root);
  }

  const rest = detail.replace(/"([^"]*)"/g, (quoted, name: string) => (names.has(name) ? "" : quoted));
  return QUOTES_ITS_VALUES.test(error.summary) && !/["\d]/.test(rest);
}
