// Holds requests against GitHub's own description of its API.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";

interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  schema: object;
}

interface Operation {
  operationId: string;
  parameters?: Parameter[];
  requestBody?: { content: Record<string, { schema: { properties: object } }> };
}

const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
const description: {
  paths: Record<string, Record<string, Operation>>;
  components: { parameters: Record<string, Parameter> };
} = JSON.parse(readFileSync(file, "utf8"));

const routes = Object.entries(description.paths)
  .map(([template, methods]) => ({
    pattern: new RegExp(`^${template.replace(/\{([\w-]+)\}/g, "([^/]+)")}$`),
    names: [...template.matchAll(/\{([\w-]+)\}/g)].map(([, name]) => name),
    methods,
  }))
  .sort((a, b) => a.names.length - b.names.length);

const forBodies = new Ajv({ strict: false, validateFormats: false });
const forAddresses = new Ajv({ strict: false, validateFormats: false, coerceTypes: true });

export interface Match {
  operation: string;
  parameters: Record<string, string>;
  /** How the request differs from the description. */
  faults: string[];
}

export function matchRequest(method: string, path: string, query: URLSearchParams, body: unknown): Match {
  const route = routes.find(({ pattern, methods }) => pattern.test(path) && method.toLowerCase() in methods);
  if (!route) return { operation: "", parameters: {}, faults: [`${method} ${path} is not in GitHub's API`] };
  const operation = route.methods[method.toLowerCase()];
  const values = path.match(route.pattern)?.slice(1) ?? [];
  const parameters: Record<string, string> = {
    ...Object.fromEntries(route.names.map((name, index) => [name, decodeURIComponent(values[index])])),
    ...Object.fromEntries(query),
  };
  const known = (operation.parameters ?? []).map(
    (parameter) => description.components.parameters[parameter.$ref?.split("/").at(-1) ?? ""] ?? parameter,
  );

  const faults = Object.entries(parameters).flatMap(([name, value]) => {
    const schema = known.find((parameter) => parameter.name === name)?.schema;
    return schema && forAddresses.validate(schema, value) ? [] : [`${name} cannot be ${value}`];
  });
  const schema = operation.requestBody?.content["application/json"].schema;
  if (schema && !forBodies.validate(schema, body)) faults.push(forBodies.errorsText());
  for (const key of Object.keys(body ?? {})) if (!(key in (schema?.properties ?? {}))) faults.push(`no field ${key}`);
  return {
    operation: operation.operationId,
    parameters,
    faults: faults.map((fault) => `${operation.operationId}: ${fault}`),
  };
}
