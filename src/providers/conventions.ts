// Names that mean the same in every provider.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Attributes that only label an object. */
export const LABELS = words(
  "tags tags_all labels effective_labels terraform_labels user_labels resource_labels label_fingerprint annotations",
);

/** Attributes that an object keeps for as long as it exists. */
export const FIXED_ATTRIBUTES = words(`
  id arn self_link name owner_id account_id unique_id vpc_id cidr_block availability_zone availability_zone_id
  zone_id hosted_zone_id key_id bucket region zone location project project_id number email
  resource_group_name subscription_id tenant_id
`);

/** Attributes by which other objects refer to an object. */
export const OBJECT_NAMES = ["id", "arn", "self_link", "object_id", "name"];

/** Arguments that pick one object, where others only narrow a search. `subnet_id` does so for a subnet alone. */
export const IDENTITIES = words(`
  id arn self_link name bucket key filename identifier secret secret_id key_id zone_id account_id
  domain domain_name function_name cluster_identifier alias
`);

/** Plural names of what a cloud always has, and names that only look like plurals. */
export const NEVER_EMPTY_NAME =
  /(zones|regions|locations|versions|ranges|domains|credentials|settings|services|ss|us)$/;

/** Attributes in which a provider joins a resource's own labels to the default ones of its `provider` block. */
export const JOINED_LABELS: ReadonlyMap<string, { readonly own: string; readonly defaults: readonly string[] }> =
  new Map([
    ["tags_all", { own: "tags", defaults: ["default_tags", "tags"] }],
    ["effective_labels", { own: "labels", defaults: ["default_labels"] }],
    ["terraform_labels", { own: "labels", defaults: ["default_labels"] }],
  ]);

/** Arguments of a `provider` block that decide where it looks for objects, and which of their labels it sees. */
export const PROVIDER_SCOPE = words(`
  region zone project subscription_id tenant_id environment profile assume_role host config_path config_context
  owner organization address namespace ignore_tags
`);

/** Attributes that only tell people about an object. */
export const DESCRIPTIONS = words("description comment");

/** Arguments that name an object, beside those such as `function_name` that repeat a word of its type. */
export const NAMES = words(`
  name name_prefix prefix bucket bucket_prefix identifier key filename domain_name alias email account_id
  project_id cidr cidr_block ip_cidr_range address_prefixes
`);

/** Arguments that say whom or what an object is for. */
export const PURPOSE =
  /(^|_)(members?|principals?|users?|username|groups?|roles?|targets?|owners?|assignee|subject)(_(id|arn|name)s?)?$/;

/** Those of them that say it well enough to know an object by. Many servers share one `security_groups`. */
export const GRANTEE = /(^|_)(member|principal|user|username|role|target)(_(id|arn|name))?$/;

/** Attributes that any write to an object may change, even that of a label. */
export const CHANGED_BY_ANY_WRITE =
  /(^|_)(etag|fingerprint|revision|generation|resource_version|status|modified|updated?|modification)(_(at|date|time|timestamp))?$/;

/** Attributes that no provider knows before it has created the object. */
export const KNOWN_ONCE_CREATED = words("id arn self_link number unique_id object_id principal_id endpoint");

/** Resources that give somebody a right to an object, and leave the object as it is. */
export const GRANT = /_(iam_(member|binding|policy)|role_assignment|access_policy|role_binding(_v1)?)$/;

/** Data sources that may tell who has which right. */
export const READS_RIGHTS = /iam|polic|role|access$|permission|_key_vault$/;

/** Resources whose labels are those that they put on another object. */
export const SETS_LABELS = /_(labels|annotations|tags)$/;

/** Arguments and blocks of a `provider` block that say which server it asks, and as whom. */
export const PROVIDER_CONNECTION =
  /host|address|ur[il]|endpoint|server|(^|_)(port|user(name)?|key|exec|kubernetes|database)$|token|password|secret|cert|credential|client_|account|role|auth|config/;

/** Providers for which metadata lists both the attributes that return content and those that are harmless. */
export const DESCRIBED_PROVIDERS = words("aws azuread azurerm github google kubernetes");

/** Types whose `id` is random, and so reveals nothing of their arguments. */
export const TYPES_WITH_RANDOM_ID = words("terraform_data null_resource");
