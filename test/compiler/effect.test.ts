import { expect, test } from "vitest";
import { isNamedAsRead } from "../../src/compiler/effect/classify.ts";
import { hintsOf, restated, withHints } from "../../src/compiler/openapi/hints.ts";

/** "METHOD /path | operationId | summary | description" */
function naming(row) {
  const [label, operationId, summary, description] = row.split("|").map((cell) => cell.trim() || undefined);
  const [method, path] = label.split(" ");
  return { method, path, operationId, summary, description };
}
const kindOf = ({ readOnlyHint, destructiveHint }) =>
  readOnlyHint ? "read" : destructiveHint ? "destructive" : "additive";

const KINDS = {
  read: [
    "GET /items/deleted | getDeletedItems",
    "GET /runs/{id}/cancel-status",
    "GET /runs/{id}/cancel-status | cancelStatus | Cancel status",
    "GET /actions/runs",
    "GET /actions/runs/{id} | workflowRun",
    "GET /pages/{id}/publish-history",
    "GET /add-ons | addOns | Add-ons",
    "GET /refunds | | Refunds",
    "GET /blocks/{id} | block",
    "GET /stop_times | stop_times",
    "GET /items/{id}/can-delete",
    "GET /pulls/{n}/merge | pulls/check-if-merged",
    "GET /settings/sendAs | gmail.users.settings.sendAs.list",
    "GET /restorePoints | RestorePoints_ListByDatabase",
    "GET /push_notifications/ | push_notifications_list",
    "GET /account/transfer | getTransfer | Network utilisation",
    "GET /reindex | getReindex | Get the state of the reindex",
    "GET /sql | runQuery | Execute a query",
    "GET /albums/{id}/mix | | Creates a playlist from an album",
    "GET /#Action=DescribeSnapshots | GET_DescribeSnapshots",
    "GET / | 一覧",
  ],
  destructive: [
    "GET /auth.revoke | auth_revoke",
    "GET /apps.uninstall",
    "GET /chat.update",
    "GET /files.share | get_file",
    "GET /users/{id}/delete | check_out",
    "GET /logout | getLogout",
    "GET /session/sign-out",
    "GET /users/{id}/delete | get_users_id_delete",
    "GET /delete/{id}",
    "GET /delete.php",
    "GET /servers/{id}/stop",
    "GET /servers/{id}/stop | getServersIdStop | Stop server",
    "GET /v1/{name}:cancel",
    "GET /api?action=delete",
    "GET /#Action=PutRolePolicy | GET_PutRolePolicy",
    "GET /x | deleteList",
    "GET /x | clearHistory",
    "GET /x | setStatus",
    "GET /x | deleteById",
    "GET /x | ListItems_Delete",
    "GET /x | rotateKey | Returns the new key",
    "GET /x | | | Revokes a token.",
    "HEAD /cache/purge",
    "POST /things",
    "POST /flow_runs/bulk_delete | | Bulk Delete Flow Runs",
    "POST /charges/{id}/refund",
    "POST /refunds | createRefund | Create a refund",
    "POST /transfers | | Create a transfer",
    "POST /users | createOrUpdateUser",
    "POST /users | createUser | | If the user exists, it is replaced.",
    "POST /users/{name} | createUser",
    "POST /jobs/{id}/cancel | createJobCancel",
    "POST /orders/{id}/ship/ | orders_ship_create",
    "POST /flows/filter | | Read Flows",
    "PUT /users | createUser",
  ],
  additive: [
    "POST /notes | addNote",
    "POST /notes | | Create a note",
    "POST /notes | | | Creates a note, which its owner can later delete.",
    "POST /repos/{repo}/issues | issues/create",
    "POST /conversations.create",
    "GET /createPad | createPadUsingGET",
  ],
};

test.each(Object.entries(KINDS).flatMap(([kind, rows]) => rows.map((row) => [row, kind])))(
  "%s is %s",
  (row, kind) => expect(kindOf(hintsOf(naming(row)))).toBe(kind),
);

test.each([
  ["POST /flows/filter | | Read Flows", true],
  ["POST /search", true],
  ["POST /saved_searches | | Create Saved Search", false],
  ["POST /search/delete", false],
  ["POST /oauth | getAccessToken", false],
  ["POST /payments/{id}/return", false],
])("whether %s is proposed as a read: %s", (row, want) => expect(isNamedAsRead(naming(row))).toBe(want));

test.each([
  ["GET /x", { readOnlyHint: false }, { destructiveHint: false }, "additive"],
  ["GET /x", { destructiveHint: true }, { destructiveHint: false }, "additive"],
  ["GET /x", { destructiveHint: true }, { readOnlyHint: true }, "read"],
  ["GET /x", { destructiveHint: false }, { readOnlyHint: false }, "destructive"],
  ["GET /logout", {}, { destructiveHint: false }, "additive"],
  ["GET /logout", { readOnlyHint: true }, { title: "Leave" }, "read"],
  ["POST /x | addX", { destructiveHint: true }, { readOnlyHint: false }, "destructive"],
  ["POST /x", { readOnlyHint: true }, { destructiveHint: false }, "read"],
  ["POST /x", { readOnlyHint: true }, { destructiveHint: true }, "destructive"],
])("%s, marked %j and then %j, is %s", (row, first, second, kind) => {
  const { hints } = restated(withHints(naming(row), { ...first, openWorldHint: false }), second);
  expect([kindOf(hints), hints.openWorldHint]).toEqual([kind, false]);
});
