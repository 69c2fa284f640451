// Data source attributes that return stored content, which may be a secret although no schema marks it.
import { DESCRIBED_PROVIDERS, FIXED_ATTRIBUTES } from "./conventions.ts";
import { COMPUTING_READS } from "./index.ts";
import { matching, providerNameOf } from "./type-patterns.ts";

/** Attribute names that mean content in each of `DESCRIBED_PROVIDERS`. */
const CONTENT_NAME =
  /(^|_)(body|contents?|data|values?|payload|plaintext|text|script|code|items?|outputs?|parameters|variables?|environment|env|app_settings|properties)(_(base64|b64|json))?$/;

/** Each pattern is `type.attribute`. */
const CONTENT_ATTRIBUTES = matching([
  "aws_s3_*object.metadata",
  "aws_batch_job_definition.*properties",
  "aws_cloudfront_distribution.origin",
  "aws_codebuild_*.environment",
  "aws_ecs_task_definition.container_definitions",
  "aws_glue_connection.connection_properties",
  "aws_sfn_state_machine.definition",
  "azurerm_*.site_config",
  "azurerm_*.*connection_string*",
  "azurerm_container_app*.template",
  "azurerm_storage_blob.metadata",
  "azurerm_storage_table_entit*.entity",
  "google_cloud_run*.template",
  "google_cloudfunctions2_function.*_config",
  "google_composer_environment.config",
  "google_compute_*.metadata",
  "google_storage_bucket_object.metadata",
  "kubernetes_pod*.spec",
  "kubernetes_resource.object",
  "kubernetes_resources.objects",
]);

const IDENTIFIER_NAME = /(^|_)(id|arn|urn|name|slug|region|zone|cidr|cidr_block|version)s?$/;

/**
 * Returns true if `attribute` of the data source `type` may return stored content. For a provider without metadata,
 * that is every attribute except identifiers.
 */
export function isContentAttribute(type: string, attribute: string): boolean {
  if (COMPUTING_READS.test(type)) return false;
  if (DESCRIBED_PROVIDERS.has(providerNameOf(type)))
    return CONTENT_NAME.test(attribute) || CONTENT_ATTRIBUTES.test(`${type}.${attribute}`);
  return !FIXED_ATTRIBUTES.has(attribute) && !IDENTIFIER_NAME.test(attribute);
}
