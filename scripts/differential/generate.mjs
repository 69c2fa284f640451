// Seeded expressions of the language: most are well typed, and some are not.

/** The declarations that the expressions refer to. */
export const VARIABLES = `
variable "names" {
  type    = list(string)
  default = ["b", "a", "", "b"]
}
variable "none" {
  type    = list(string)
  default = []
}
variable "ports" {
  type    = set(number)
  default = [443, 80, 8]
}
variable "tags" {
  type    = map(string)
  default = { a = "x", b = 2 }
}
variable "absent" {
  type    = map(string)
  default = null
}
variable "unset" {
  type    = string
  default = null
}
variable "pools" {
  type    = list(object({ a = string, b = optional(number, 2), c = optional(list(string)) }))
  default = [{ a = "x" }, { a = "y", b = "3", c = ["z"] }]
}
`;

// In a form, a capital letter after # stands for an expression: String, Number, Bool, List, Map, or Any of them.
const LEAVES = {
  S: ['"a"', '"b"', '""', '"a,b"', '"x:1"', '" Hi there "', '"2"', '"true"', '"é✓<"', '"a/b/c.d"', "var.unset"],
  N: ["0", "1", "2", "3", "-1", "10", "1.5", "0", "1"],
  B: ["true", "false"],
  L: ["[]", '["a"]', '["b", "a"]', "[1, 2, 3]", "var.names", "var.none", "var.ports", "var.pools[*].a", '[["a"], []]'],
  M: ["{}", "{ a = 1 }", '{ a = "x", b = "y" }', '{ b = ["a"] }', "var.tags", "var.absent", "var.pools[0]"],
};

const FORMS = {
  S: String.raw`
    "p@{#S}-@{#N}" ; "@{#S}" ; "%{ if #B }y%{ else }n%{ endif }" ; "%{ for v in #L ~} @{v},%{ endfor }" ; #L[#N] ; #M[#S]
    #M.a ; (#L).0 ; element(#L, #N) ; lookup(#M, #S) ; lookup(#M, #S, #S) ; one(#L) ; join(#S, #L) ; lower(#S) ; upper(#S)
    title(#S) ; strrev(#S) ; chomp(#S) ; trimspace(#S) ; trim(#S, #S) ; trimprefix(#S, #S) ; trimsuffix(#S, #S)
    substr(#S, #N, #N) ; replace(#S, #S, #S) ; replace(#S, "/([a-c])|x*/", "<$1>") ; regex("[a-z]+", #S) ; basename(#S)
    dirname(#S) ; format("%s-%03d", #S, #N) ; format("%v|%5s|%q", #A, #S, #S) ; format("%[2]s%%%-3d", #N, #S)
    coalesce(#S, #S) ; coalesce(#A, #A) ; tostring(#A) ; jsonencode(#A) ; base64encode(#S) ; base64decode(#S) ; md5(#S)
    sha256(#S) ; urlencode(#S) ; indent(2, #S) ; cidrsubnet("10.1.0.0/16", #N, #N) ; cidrhost("10.0.0.9/30", #N)
    cidrsubnet("fd00:0:0:1::/56", 8, #N) ; cidrnetmask("10.0.0.0/@{#N}") ; try(#S, #S) ; (#B ? #S : #S) ; (#B ? #S : #N)
    var.pools[#N].c[#N]`,
  N: `
    length(#L) ; length(#M) ; length(#S) ; (#N + #N) ; (#N - #N) ; (#N * #N) ; (#N / #N) ; (#N % #N) ; (-#N) ; index(#L, #S)
    index(#L, #N) ; min(#N, #N) ; max(#L...) ; abs(#N) ; ceil(#N) ; floor(#N) ; signum(#N) ; pow(#N, 2) ; sum(#L)
    tonumber(#S) ; parseint(#S, 16) ; (#B ? #N : #N) ; var.pools[#N].b ; try(#N, #N)`,
  B: `
    (#A == #A) ; (#L == #L) ; (#M != #M) ; (#S == #S) ; (#N < #N) ; (#N >= #N) ; (#B && #B) ; (#B || #B) ; (!#B) ; can(#A)
    contains(#L, #S) ; contains(#L, #N) ; alltrue([#B, #B]) ; anytrue([#B, #A]) ; startswith(#S, #S) ; endswith(#S, #S)
    strcontains(#S, #S) ; tobool(#S) ; (#A == null) ; (#B ? #B : #B)`,
  L: String.raw`
    [#S, #S] ; [#A, #A] ; [for v in #L : v] ; [for k, v in #M : k] ; [for i, v in #L : [i, v] if #B] ; [for v in #L : #S]
    #L[*] ; #A[*] ; [#M, #M][*].a ; (#L).*.a ; concat(#L, #L) ; flatten([#L, #A]) ; compact(#L) ; distinct(#L) ; sort(#L)
    reverse(#L) ; slice(#L, #N, #N) ; slice(#L, 0, #N) ; chunklist(#L, #N) ; coalescelist(#L, #L) ; keys(#M) ; values(#M)
    split(#S, #S) ; range(#N) ; range(#N, #N, #N) ; tolist(#L) ; toset(#L) ; setunion(#L, #L) ; setintersection(#L, #L)
    setsubtract(#L, #L) ; setproduct(#L, #L) ; matchkeys(#L, #L, #L) ; formatlist("%s=%s", #L, #S) ; regexall("[a-c]", #S)
    regex("(\\w)(:)?", #S) ; cidrsubnets("10.0.0.0/8", #N, 4, #N) ; (#B ? #L : #L) ; (#B ? #L : null) ; try(#L, #L)
    jsondecode(jsonencode(#L)) ; yamldecode("- a\n- @{#N}\n- {b: ~}")`,
  M: String.raw`
    { a = #A, b = #S } ; { (#S) = #A } ; { for k, v in #M : k => v if #B } ; { for v in #L : v => #N }
    { for v in #L : #S => v... } ; merge(#M, #M) ; merge([#M, #M]...) ; zipmap(#L, #L) ; tomap(#M) ; transpose({ a = #L, b = #L })
    regex("(?P<a>\\w)(?P<b>.*)", #S) ; (#B ? #M : #M) ; try(#M, #M) ; var.pools[#N] ; jsondecode(jsonencode(#M))`,
};

const SORTS = Object.keys(LEAVES);
const formsOf = (sort) =>
  FORMS[sort]
    .replaceAll("@{", "${")
    .trim()
    .split(/ ; |\n\s*/);

/** Gives a function that makes one expression a call. */
export function generator(seed) {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const fill = (sort, depth) => pick(formsOf(sort)).replace(/#([A-Z])/g, (_, inner) => make(inner, depth - 1));
  function make(wanted, depth) {
    if (random() < 0.015) return "null";
    const sort = wanted === "A" || random() < 0.04 ? pick(SORTS) : wanted;
    return depth === 0 || random() < 0.35 ? pick(LEAVES[sort]) : fill(sort, depth);
  }
  return () => fill(pick(SORTS), 1 + Math.floor(random() * 3));
}
