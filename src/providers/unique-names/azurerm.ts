import { buildUniqueNames } from "./unique-name.ts";

/** The name is part of a host name, so it conflicts in another resource group too. */
const GLOBAL = buildUniqueNames({
  azurerm_api_management: ["name"],
  azurerm_app_configuration: ["name"],
  azurerm_container_registry: ["name"],
  azurerm_cosmosdb_account: ["name"],
  azurerm_data_factory: ["name"],
  azurerm_eventhub_namespace: ["name"],
  azurerm_key_vault: ["name"],
  azurerm_linux_function_app: ["name"],
  azurerm_linux_web_app: ["name"],
  azurerm_mssql_server: ["name"],
  azurerm_mysql_flexible_server: ["name"],
  azurerm_postgresql_flexible_server: ["name"],
  azurerm_redis_cache: ["name"],
  azurerm_search_service: ["name"],
  azurerm_servicebus_namespace: ["name"],
  azurerm_storage_account: ["name"],
  azurerm_windows_function_app: ["name"],
  azurerm_windows_web_app: ["name"],
});

/** The `id` is not a resource path that ends with the name. */
const WITHOUT_RESOURCE_PATH = buildUniqueNames({
  azurerm_key_vault_certificate: ["name", "key_vault_id"],
  azurerm_key_vault_key: ["name", "key_vault_id"],
  azurerm_key_vault_secret: ["name", "key_vault_id"],
  azurerm_monitor_diagnostic_setting: ["name", "target_resource_id"],
  azurerm_storage_blob: ["name", "storage_account_name", "storage_container_name"],
  azurerm_storage_container: ["name", "storage_account_name", "storage_account_id"],
  azurerm_storage_queue: ["name", "storage_account_name", "storage_account_id"],
  azurerm_storage_share: ["name", "storage_account_name", "storage_account_id"],
  azurerm_storage_table: ["name", "storage_account_name"],
});

export const AZURERM_UNIQUE_NAMES = [...GLOBAL, ...WITHOUT_RESOURCE_PATH];
