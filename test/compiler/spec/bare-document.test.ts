import { describe, expect, test } from "vitest";
import { compile } from "../../support/project.ts";
import { document } from "./support.ts";

describe("a bare document", () => {
  test.each([
    ["/v1", /no absolute server URL, only "\/v1"\. Set api\.baseUrl/],
    ["http://a.example", /plain http/],
  ])("whose server is %s says what to do", async (url, cause) => {
    const { problems } = await compile({ "specs/a.json": { ...document, servers: [{ url }] } });
    expect(problems.all).toMatchObject([{ severity: "error", message: expect.stringMatching(cause) }]);
  });

  test("may not share its server's name", async () => {
    const { problems } = await compile({ "specs/a.json": document, "specs/a.YAML": document });
    expect(problems.all).toMatchObject([{ message: expect.stringMatching(/already makes the server "a"/) }]);
  });
});
