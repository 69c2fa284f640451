// A witness in a sentence. The whole of it is shown beside the message, so a large value is reduced to what matters.
import { lengthOf } from "../../../analysis/lookups/faults.ts";
import { fingerprint } from "../../../eval/equality.ts";
import { toHcl, toKey } from "../../../eval/hcl-text.ts";
import { isMapping, isSequence, sortedEntries, type Value } from "../../../eval/value.ts";
import { code, type Prose } from "../../../report/finding.ts";
import { counted, names } from "../../../report/phrases.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { type InputChange, variableName } from "../search/scenario.ts";

const MAX_WHOLE = 100;
const MAX_DIFFERENCES = 3;

/** Each way in which a value differs from one that is much like it. */
function differences(path: string, value: Value, like: Value | undefined): Prose[] {
  if (like && fingerprint(value) === fingerprint(like)) return [];
  if (like && isMapping(value) && isMapping(like) && value.entries.size > 0) {
    const dropped = [...like.entries.keys()].filter((key) => !value.entries.has(key));
    return [
      ...(dropped.length > 0 ? [`${code(path)} lacking ${names(dropped)}`] : []),
      ...sortedEntries(value).flatMap(([key, part]) => {
        const step = toKey(key) === key ? `.${key}` : `[${toKey(key)}]`;
        return differences(path + step, part, like.entries.get(key));
      }),
    ];
  }
  const isAsLong = like && isSequence(value) && isSequence(like) && value.items.length === like.items.length;
  if (isAsLong) return value.items.flatMap((item, at) => differences(`${path}[${at}]`, item, like.items[at]));
  const text = toHcl(value);
  if (text.length <= MAX_WHOLE) return [code(`${path} = ${text}`)];
  return [isSequence(value) ? `${counted(value.items.length, "item")} in ${code(path)}` : `${code(path)} set`];
}

/** A change as the end of "It fails with …". */
export function describeChange({ input, value }: InputChange, variables: RootVariables): Prose {
  const [name, variable] = [variableName(input) ?? input, variables.named(input)];
  if (!value) return `${code(input)} finding nothing`;
  if (!variable || toHcl(value).length <= MAX_WHOLE) return differences(name, value, undefined).join();
  if (variables.exampleValues(variable).some((example) => fingerprint(example) === fingerprint(value)))
    return `${code(name)} as in one of the module's examples`;
  const [fewest] = variables
    .modelsOf(variable)
    .filter((model) => lengthOf(model) > 0)
    .map((model) => differences(name, value, model))
    .filter(({ length }) => length > 0 && length <= MAX_DIFFERENCES)
    .sort((a, b) => a.length - b.length);
  return (fewest ?? differences(name, value, undefined)).join(" and ");
}
