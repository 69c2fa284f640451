import { maskComments } from "../hcl/layout.ts";
import { serializeSyntax } from "../hcl/serialize.ts";
import { spell } from "../hcl/spelling.ts";
import type { Body } from "../hcl/syntax.ts";
import { allAttributes, blocksOf } from "../hcl/walk.ts";
import type { FolderLayout } from "./layout.ts";
import { isRemoteSource, readBody } from "./terragrunt-files.ts";
import type { Unit } from "./terragrunt.ts";

/** Where the base has a Terragrunt unit of the head. */
export interface FormerUnit {
  readonly folder: string;
  /** False if the unit is in a new folder, and only resembles the one that is gone. */
  readonly isCertain: boolean;
}

interface Traits {
  /** The local folders of its module, or else where it is downloaded from, at any version. */
  readonly module: string;
  readonly statements: ReadonlySet<string>;
}

/** Returns one string for each attribute of `body` but `omittedName`, or for each of its items if it is an object. */
const listStatements = (body: Body, omittedName?: string): string[] =>
  allAttributes(body)
    .filter(({ name }) => name !== omittedName)
    .flatMap(({ name, value }) =>
      value.kind === "object"
        ? value.items.map((item) => `${name}.${spell(item.key)}=${spell(item.value)}`)
        : `${name}=${spell(value)}`,
    );

/** What a unit says, apart from where it lies. A relative path changes with the depth of its folder. */
function traitsOf({ sources }: FolderLayout, { file, generated, sources: modules }: Unit): Traits {
  const body = file === undefined ? { attributes: [], blocks: [] } : readBody(sources, file);
  const inStack = generated ? listStatements(generated.declaredAt, "path") : [];
  const statements = [...listStatements(body), ...inStack];
  const downloaded = blocksOf(body, "terraform")
    .flatMap(({ attributes: own }) => own.filter(({ name }) => name === "source"))
    .map(({ value }) => serializeSyntax(value))
    .filter((text) => isRemoteSource(text.replaceAll('"', "")));
  return {
    module: [...modules, ...downloaded.map((text) => text.replace(/\?.*/s, ""))].join(),
    statements: new Set(statements.map((text) => text.replace(/\s|\.\.\//g, ""))),
  };
}

function shareOf(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const most = Math.max(one.size, other.size);
  return most === 0 ? 1 : [...one].filter((each) => other.has(each)).length / most;
}

/** A unit with no `source` is its own module. */
function ownDeclarations({ sources }: FolderLayout, folder: string, files: readonly string[]): string[] {
  const lines = files
    .flatMap((name) => sources.read(`${folder}/${name}`) ?? [])
    .flatMap((file) => maskComments({ file, start: 0, end: file.text.length }).split("\n"));
  return lines.map((line) => line.replace(/\s|\.\.\//g, "")).filter((line) => line.length > 1);
}

function traitsAt(layout: FolderLayout, folder: string): Traits | undefined {
  const { unit, files } = layout.outline(folder);
  if (!unit) return undefined;
  const { module, statements } = traitsOf(layout, unit);
  return { module, statements: new Set([...statements, ...ownDeclarations(layout, folder, files)]) };
}

/**
 * The same folder, if the base has a unit there. Else a unit that is gone, has the same module, and shares at least
 * half of what it says. Of several, the one whose path is most alike.
 */
export function formerUnitOf(folder: string, head: FolderLayout, base: FolderLayout): FormerUnit | undefined {
  if (base.outline(folder).unit) return { folder, isCertain: true };
  const now = traitsAt(head, folder);
  if (!now) return undefined;
  const stepsOf = (path: string): Set<string> => new Set(path.split("/"));
  const gone = base.folders().filter((each) => !head.outline(each).unit);
  const candidates = gone.flatMap((each) => {
    const old = traitsAt(base, each);
    if (old?.module !== now.module) return [];
    return { each, share: shareOf(old.statements, now.statements), nearness: shareOf(stepsOf(each), stepsOf(folder)) };
  });
  const [best] = candidates.sort((a, b) => b.share - a.share || b.nearness - a.nearness);
  return best && best.share >= 0.5 ? { folder: best.each, isCertain: best.share === 1 } : undefined;
}
