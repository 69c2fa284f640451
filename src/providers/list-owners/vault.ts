import type { EntryList, ListOwner, ListOwners } from "./list-owner.ts";

const POLICIES: EntryList = { path: ["policies"], noun: "policy name" };
const MEMBER_ENTITIES: EntryList = { path: ["member_entity_ids"], noun: "member" };
const MEMBER_GROUPS: EntryList = { path: ["member_group_ids"], noun: "member group" };

const buildExclusiveOwner = (objectKind: "group" | "entity", list: EntryList): ListOwner => ({
  lists: [list],
  target: { typesByArgument: { [`${objectKind}_id`]: [`vault_identity_${objectKind}`] }, clearsOnDestroy: true },
  exclusiveArgument: "exclusive",
});

export const VAULT_LIST_OWNERS: ListOwners = {
  vault_identity_group: { lists: [POLICIES, MEMBER_ENTITIES, MEMBER_GROUPS] },
  vault_identity_entity: { lists: [POLICIES] },
  vault_identity_group_policies: buildExclusiveOwner("group", POLICIES),
  vault_identity_group_member_entity_ids: buildExclusiveOwner("group", MEMBER_ENTITIES),
  vault_identity_group_member_group_ids: buildExclusiveOwner("group", MEMBER_GROUPS),
  vault_identity_entity_policies: buildExclusiveOwner("entity", POLICIES),
};
