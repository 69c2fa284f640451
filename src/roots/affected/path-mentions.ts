import { ParseError } from "../../hcl/source.ts";
import type { Attribute, Body, Call, Expression } from "../../hcl/syntax.ts";
import { attributeOf, childrenOf } from "../../hcl/walk.ts";
import { iteratorOf } from "../../modules/references.ts";
import type { Sources } from "../../modules/sources.ts";
import { remembered } from "../../report/group.ts";
import { anchored, isExact, type NamedPath, type Pattern, resolvePattern } from "./path-pattern.ts";
import { binding, insideFor, looksLikePath, possibleTexts, type Texts, type TextScope } from "./possible-texts.ts";
import {
  computeTemplateVariables,
  createTemplateScope,
  listMatchingFiles,
  tryParseTemplate,
} from "./template-files.ts";

export const FILE_FUNCTIONS = "file(?:base64|exists|md5|sha1|sha256|sha512|base64sha256|base64sha512)?|templatefile";
const TERRAGRUNT_FILE_FUNCTIONS = "read_terragrunt_config|read_tfvars_file|sops_decrypt_file|mark_as_read";
const READS_FILE = new RegExp(`^(?:core::)?(?:${FILE_FUNCTIONS}|${TERRAGRUNT_FILE_FUNCTIONS})$`);

/** The functions whose file may be rendered as a template. */
export const TEMPLATE_FUNCTION = /^(?:core::)?(?:template)?file$/;

const FILE_CALL_HINT = new RegExp(
  String.raw`\b(?:${FILE_FUNCTIONS}|${TERRAGRUNT_FILE_FUNCTIONS}|fileset|run_cmd)\s*\(`,
);

/** Returns false if the template `content` cannot read a file, which saves parsing most templates. */
export const canTemplateReadFiles = (content: string): boolean =>
  /[$%]\{/.test(content) && FILE_CALL_HINT.test(content);

/** Bounds templates that include each other with ever new variables. */
const MAX_FOLLOWED_TEMPLATES = 500;

/** Arguments that providers read as a path even when it is a bare name, with no `./` or `path.module` to tell by. */
export const FOLDER_ARGUMENTS = "source_dir|source_path|chart|context";
export const FILE_ARGUMENTS =
  "source_file|filename|source|program|command|script|scripts|dockerfile|(?:required|optional)_var_files";
const TAKES_FOLDER = new RegExp(`^(?:${FOLDER_ARGUMENTS})$`);
const TAKES_FILE = new RegExp(`^(?:${FILE_ARGUMENTS})$`);

/** Collects the paths that expressions name. */
export class PathMentions {
  readonly #found = new Map<string, NamedPath>();
  readonly #followedTemplates = new Set<string>();
  readonly #matchingFiles = new Map<Pattern, { readonly item: string[] | undefined }>();

  /**
   * @param sources from which templates are read
   * @param workingFolder where relative paths start
   */
  constructor(
    private readonly sources: Sources,
    private readonly workingFolder: string,
  ) {}

  get found(): NamedPath[] {
    return [...this.#found.values()];
  }

  add(texts: Texts, orFolder: boolean, from: Pattern = this.workingFolder): void {
    for (const text of texts) {
      const pattern = resolvePattern(from, text);
      if (pattern !== undefined) this.#found.set(`${String(orFolder)} ${pattern}`, { pattern, orFolder });
    }
  }

  /** The files that functions read, wherever they are called. */
  addCalls(node: Expression, scope: TextScope): void {
    if (node.kind === "literal" || node.kind === "name") return;
    const first = node.kind === "call" ? node.args[0] : undefined;
    if (node.kind === "call" && first) {
      if (READS_FILE.test(node.name)) this.add(possibleTexts(first, scope), false);
      if (TEMPLATE_FUNCTION.test(node.name)) this.#followTemplates(node, possibleTexts(first, scope), scope);
      if (node.name === "run_cmd") for (const word of node.args) this.#addWords(possibleTexts(word, scope));
      if (node.name === "fileset") {
        const names = possibleTexts(node, scope);
        for (const folder of possibleTexts(first, scope))
          this.add(
            names.map((name) => `${folder || "."}/${name}`),
            false,
          );
      }
    }
    const inner = node.kind === "for" ? insideFor(node, scope) : scope;
    for (const child of childrenOf(node)) {
      this.addCalls(child, node.kind === "for" && child === node.collection ? scope : inner);
    }
  }

  /** Adds the files that the templates at `paths` read. `templatestring` or `template_file` can render what `file` returns. */
  #followTemplates(call: Call, paths: Texts, scope: TextScope): void {
    const isTemplateCall = call.name.endsWith("templatefile");
    const patterns = paths.flatMap((path) => resolvePattern(this.workingFolder, path) ?? []);
    for (const pattern of isTemplateCall ? patterns : patterns.filter(isExact)) {
      const templatePaths = remembered(this.#matchingFiles, pattern, () =>
        listMatchingFiles(this.sources, pattern)?.filter((path) =>
          canTemplateReadFiles(this.sources.read(path)?.text ?? ""),
        ),
      );
      if (!templatePaths) this.#addAllFiles();
      for (const path of templatePaths ?? []) this.#followTemplate(path, call.args[1], scope);
    }
  }

  #followTemplate(path: string, variablesArgument: Expression | undefined, scope: TextScope): void {
    if (this.#followedTemplates.size >= MAX_FOLLOWED_TEMPLATES) {
      this.#addAllFiles();
      return;
    }
    const variables = computeTemplateVariables(variablesArgument, scope);
    const key = JSON.stringify([path, variables]);
    const file = this.#followedTemplates.has(key) ? undefined : this.sources.read(path);
    if (!file) return;
    this.#followedTemplates.add(key);
    const template = tryParseTemplate(file);
    // The engine cannot render a template with a syntax error either, but it has no size limit.
    if (!(template instanceof ParseError)) this.addCalls(template, createTemplateScope(variables, scope));
    else if (template.kind === "limit") this.#addAllFiles();
  }

  /** For a template that cannot be followed, which may read any file of the repository. */
  #addAllFiles(): void {
    this.add([anchored(".")], true);
  }

  /** The paths in a body whose values leave the configuration: for a provider, a program or a downloaded module. */
  addBody(body: Body, scope: TextScope): void {
    const workingDir = attributeOf(body, "working_dir");
    const folders = workingDir ? possibleTexts(workingDir.value, scope) : [];
    const programFolders = folders.flatMap((folder) => resolvePattern(this.workingFolder, folder) ?? []);
    for (const attribute of body.attributes) {
      this.addCalls(attribute.value, scope);
      if (attribute !== workingDir) this.#addArgument(attribute, scope, programFolders);
    }
    for (const block of body.blocks) {
      const items = block.type === "dynamic" ? attributeOf(block, "for_each") : undefined;
      this.addBody(block, items ? binding(scope, iteratorOf(block), () => possibleTexts(items.value, scope)) : scope);
    }
  }

  #addArgument({ name, value }: Attribute, scope: TextScope, programFolders: readonly Pattern[]): void {
    if (name === "for_each" || name === "description" || name === "output_path") return;
    const texts = possibleTexts(value, scope);
    if (TAKES_FOLDER.test(name)) this.add(name === "source_dir" ? texts : texts.filter(isExact), true);
    if (TAKES_FILE.test(name)) {
      for (const from of [this.workingFolder, ...programFolders]) this.#addWords(texts, from);
    }
    // The whole text as well as its words, because a path can hold a space.
    const paths = texts.filter(looksLikePath);
    if (paths.length > 0)
      this.add([...paths, ...paths.flatMap(wordsOf).filter(looksLikePath)].filter(isDeliberate), true);
  }

  #addWords(texts: Texts, from?: Pattern): void {
    const words = [...texts, ...texts.flatMap(wordsOf)];
    this.add(
      words.filter((word) => /\.\w+$/.test(word) || isExact(word)),
      false,
      from,
    );
  }
}

const wordsOf = (command: Pattern): Pattern[] => command.split(/[\s"'=;,()|&<>]+/);

/** A bare `path.module` in a tag, or `./` in a script, says where something runs and not what it reads. */
const isDeliberate = (text: Pattern): boolean => !/(^|\/)\.\/?$/.test(text);
