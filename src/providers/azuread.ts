import type { Provider, SecretGenerator } from "./provider.ts";

// A password's validity period cannot be extended, so a new period requests a new password.
const PASSWORD_GENERATOR: SecretGenerator = {
  rotationArguments: ["rotate_when_changed", "start_date", "end_date", "end_date_relative"],
};

export const azureadProvider: Provider = {
  name: "azuread",
  hasSeparateServices: true,
  computingReads: ["azuread_application_published_app_ids"],
  credentialReads: ["azuread_client_config"],
  accountReads: ["azuread_application_template", "azuread_directory_role_templates", "azuread_domains"],
  // A display name need not be unique, but the read fails if two objects share it.
  identities: {
    azuread_application: ["client_id", "display_name", "object_id"],
    azuread_group: ["display_name", "mail_nickname", "object_id"],
    azuread_service_principal: ["client_id", "display_name", "object_id"],
    azuread_user: ["employee_id", "mail", "mail_nickname", "object_id", "user_principal_name"],
  },
  fixedAttributes: {
    azuread_application: ["client_id", "object_id"],
    azuread_group: ["object_id"],
    azuread_service_principal: ["application_tenant_id", "client_id", "object_id"],
    azuread_user: ["object_id"],
  },
  alteredBy: {
    // A member or an owner leaves when it is deleted, and a dynamic group follows its users' attributes.
    azuread_administrative_unit: ["azuread_group*", "azuread_user"],
    azuread_application: ["azuread_service_principal", "azuread_user"],
    azuread_directory_roles: ["azuread_administrative_unit_role_member"],
    azuread_group: [
      "azuread_invitation",
      "azuread_privileged_access_group_*",
      "azuread_service_principal",
      "azuread_user",
    ],
    // A principal shows the roles, scopes and addresses of its application.
    "azuread_service_principal*": ["azuread_application*"],
  },
  madeBy: {
    azuread_application: ["azuread_application_from_template", "azuread_application_registration"],
    azuread_group: ["azuread_group_without_members"],
    azuread_groups: ["azuread_group_without_members"],
    // Any Azure resource with a managed identity has a principal, which goes by the resource's name.
    "azuread_service_principal*": ["azapi_*", "azuread_application_from_template", "azurerm_*"],
    "azuread_user*": ["azuread_invitation"],
  },
  secretGenerators: {
    azuread_application_password: PASSWORD_GENERATOR,
    azuread_service_principal_password: PASSWORD_GENERATOR,
  },
};
