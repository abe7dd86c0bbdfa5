import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fullNameOf, toolNames } from "../../../src/compiler/openapi/tool-name.ts";

const operation = (operationId, path = "/a") => ({
  operationId,
  label: `GET ${path}`,
  method: "GET",
  path,
  tags: [],
});
const namesOf = (operations) => {
  const names = toolNames(operations);
  return operations.map((each) => names.get(each));
};

test.each([
  ["getPetById", "/a", "getPetById"],
  ["x".repeat(64), "/a", "x".repeat(64)],
  ["repos/get", "/a", "repos_get"],
  ["drive.files.list", "/a", "drive_files_list"],
  ["Créer un café", "/a", "Creer_un_cafe"],
  ["获取用户", "/users", "get_users"],
  [undefined, "/pets/{petId}/photos.json", "get_pets_by_petId_photos_json"],
  [undefined, "/", "get"],
  [
    "users.calendar.events.DeleteSingleValueExtendedProperties",
    "/a",
    expect.stringMatching(/^users_DeleteValueExtendedProperties_[\da-f]{6}$/),
  ],
  [
    undefined,
    "/accounts/{accountId}/projects/{projectId}/keys/{keyId}",
    expect.stringMatching(/^get_accounts_projects_keys_[\da-f]{6}$/),
  ],
  [
    "actions/list-selected-repositories-enabled-github-actions-organization",
    "/a",
    expect.stringMatching(/^actions_list-actions-organization_[\da-f]{6}$/),
  ],
])("%s at %s", (id, path, want) => {
  expect(namesOf([operation(id, path)])).toEqual([want]);
});

test("the most exact spelling keeps a contested name, in any order", () => {
  const rivals = [operation("repos.get", "/1"), operation("repos/get", "/2"), operation("repos_get", "/3")];
  expect(namesOf(rivals)).toEqual(namesOf(rivals.toReversed()).toReversed());
  expect(namesOf(rivals)[2]).toBe("repos_get");
  expect(namesOf(rivals.slice(0, 2))).toEqual([namesOf(rivals)[0], "repos_get"]);
});

test("a path with a trailing slash does not take its twin's name", () => {
  expect(namesOf([operation(undefined, "/a/"), operation(undefined, "/a")])[1]).toBe("get_a");
});

test("names are legal and unique whatever the ids", async () => {
  const id = fc.oneof(
    fc.constantFrom(undefined, "a", "a.b", "a b"),
    fc.string({ unit: "grapheme", maxLength: 90, size: "max" }),
    fc.string({ maxLength: 90, size: "max" }),
  );
  const holds = fc.property(fc.array(fc.tuple(id, fc.string())), (pairs) => {
    const names = namesOf(pairs.map(([operationId, path]) => operation(operationId, path)));
    for (const name of names) expect(name).toMatch(/^[\w-]{1,64}$/);
    expect(new Set(names).size).toBe(names.length);
  });
  await fc.assert(holds, { seed: 1 });
});

test.each([
  ["repos/get", "repos_get"],
  [undefined, "get_orders_by_id"],
  ["获取订单", "get_orders_by_id"],
  ["получить_заказ_v2", "get_orders_by_id"],
])("search knows the operation %s by the name that its tool is given", (id, name) => {
  expect(namesOf([operation(id, "/orders/{id}")])).toEqual([name]);
  expect(fullNameOf("GET /orders/{id}", id)).toBe(name);
});
