// Generates random paths from a source, through transforms, to a sink.
import fc from "fast-check";
import type { Sink } from "./sinks.ts";
import {
  HARMLESS_SOURCES,
  OTHER_SECRET_SOURCES,
  type Source,
  type SourceFixture,
  UNREVIEWED_FILE_SOURCES,
} from "./sources.ts";
import { computeMd5, type Transform, TRANSFORMS } from "./transforms.ts";

export type Revision = "applied" | "base" | "head";

export interface PlantedPath {
  readonly label: string;
  readonly sinkName: string;
  readonly fixture: SourceFixture;
  readonly code: Record<Revision, string>;
  /** The planted value and each value that is derived from it. The last one reaches the sink. */
  readonly values: readonly string[];
}

/** One in this many paths gets a harmless twin. A twin for every path would double the duration. */
const TWIN_INTERVAL = 6;

function buildPath(
  name: string,
  value: string,
  source: Source,
  transforms: Transform[],
  sink: Sink,
  isTwin = false,
): PlantedPath {
  const fixture = source.create(`${name}_source`, value);
  // If only the sink is new, the resources before it have known values.
  const isUpstreamInBase = isTwin || sink.formatBase !== undefined || sink.needsKnownValue === true;
  const formatCode = (revision: Revision) => {
    if (revision !== "head" && !isUpstreamInBase) return "";
    let expression = (revision === "applied" ? fixture.appliedExpression : undefined) ?? fixture.expression;
    const blocks = [fixture.declarations];
    for (const [index, { declare, format }] of transforms.entries()) {
      blocks.push(declare?.(expression, `${name}_transform${index}`));
      expression = format(expression, `${name}_transform${index}`);
    }
    const input = { name: `${name}_sink`, expression, objectVariable: fixture.objectVariable };
    blocks.push(revision === "head" ? sink.formatHead(input) : sink.formatBase?.(input));
    const code = blocks.filter(Boolean).join("\n");
    // A literal beside a sensitive value becomes sensitive and is hidden everywhere, so a twin needs other literals.
    return isTwin ? code.replace(/\bold\b/g, "before").replace(/\bnew\b/g, "after") : code;
  };
  const values = [value];
  for (const { compute } of [...transforms, sink]) if (compute) values.push(compute(values.at(-1) ?? value));
  return {
    label: `${source.label} -> ${sink.label}`,
    sinkName: `${name}_sink`,
    fixture,
    code: { applied: formatCode("applied"), base: formatCode("base"), head: formatCode("head") },
    values,
  };
}

/** Generates `pathCount` paths of secrets that end in `sinks`. A twin is the same path from a harmless source. */
export function generatePaths(sinks: readonly Sink[], pathCount: number, seed: number) {
  const arbitrary = fc
    .record({
      source: fc.oneof(fc.constantFrom(...UNREVIEWED_FILE_SOURCES), fc.constantFrom(...OTHER_SECRET_SOURCES)),
      harmlessSource: fc.constantFrom(...HARMLESS_SOURCES),
      transforms: fc.array(fc.constantFrom(...TRANSFORMS), { maxLength: 3 }),
      sink: fc.constantFrom(...sinks),
    })
    .filter(({ source, transforms, sink }) => {
      if (sink.formatBase === undefined) return !source.isOnlyInState;
      // The base is applied in one step, in which the result of a resource is unknown.
      return !(sink.needsKnownValue && transforms.some(({ isResource }) => isResource));
    });
  const samples = fc.sample(arbitrary, { seed, numRuns: pathCount, unbiased: true });
  // The letters at both ends keep a value from being a number, also after `substr` or `strrev`.
  const createValue = (name: string) => `xyzw${computeMd5(`${seed}/${name}`).slice(0, 16)}wzyx`;
  return {
    secrets: samples.map(({ source, transforms, sink }, index) =>
      buildPath(`p${index}`, createValue(`p${index}`), source, transforms, sink),
    ),
    twins: samples.flatMap(({ harmlessSource, transforms, sink }, index) =>
      index % TWIN_INTERVAL === 0 && !sink.mayOmitValue
        ? [buildPath(`t${index}`, createValue(`t${index}`), harmlessSource, transforms, sink, true)]
        : [],
    ),
  };
}
