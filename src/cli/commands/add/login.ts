import { isHeaderName } from "../../../formats/http/headers.ts";
import { LoginError } from "../../documents/download.ts";
import { type Bundle, gather } from "../../documents/gather.ts";
import { CliError } from "../../terminal/error.ts";
import type { Vars } from "../../env/vars.ts";
import type { Credential } from "./credentials.ts";

type RequestHeaders = Record<string, string>;

/** Asks for a credential, and gives the header that carries it. Undefined if the user has none. */
export async function askForLogin(message: string): Promise<RequestHeaders | undefined> {
  const { select } = await import("@clack/prompts");
  const { answerTo, askSecret, askText } = await import("../../terminal/prompts.ts");
  const options = [
    { value: "bearer", label: "A token" },
    { value: "basic", label: "A user name and password" },
    { value: "header", label: "Another header" },
    { value: "none", label: "I have none at hand" },
  ];
  const kind = await answerTo(select({ message: `${message} What does it take?`, options }));
  if (kind === "none") return undefined;
  if (kind === "basic") {
    const pair = `${await askText("User name")}:${await askSecret("Password")}`;
    return { authorization: `Basic ${Buffer.from(pair).toString("base64")}` };
  }
  const [name, value] =
    kind === "bearer"
      ? ["Authorization", `Bearer ${(await askSecret("Token")).trim()}`]
      : [await askText("The header's name", "Authorization"), await askSecret("Its whole value")];
  if (!isHeaderName(name) || /[^ -~]/.test(value)) throw new CliError("That cannot be sent as a header.");
  return { [name.toLowerCase()]: value.trim() };
}

/** Fetches the document. On a terminal, one behind a login is asked for again with a credential. */
export async function gatherWithLogin(
  start: URL,
  given: RequestHeaders | undefined,
  mayAsk: boolean,
): Promise<{ bundle: Bundle; headers?: RequestHeaders }> {
  for (let headers = given; ;) {
    try {
      return { bundle: await gather(start, { headers }), headers };
    } catch (error) {
      const login = mayAsk && error instanceof LoginError && (await askForLogin(error.reason));
      if (!login) throw error;
      headers = { ...given, ...login };
    }
  }
}

/** The values that make `credentials` send these headers, so that nobody types them twice. */
export function valuesIn(headers: RequestHeaders, credentials: Credential[]): Vars {
  const entries = credentials.flatMap(({ isUsed, place, value, secret, variable = "" }) => {
    const sent = isUsed && place.startsWith("header ") && headers[place.slice("header ".length)];
    if (!sent) return [];
    const [, encoded] = /^Basic (.*)/i.exec(sent) ?? [];
    if (typeof value === "string") return encoded ? [] : [[secret.name, sent.replace(/^[\w-]+ /, "")]];
    if (!encoded || !("username" in value)) return [];
    const [username, password] = Buffer.from(encoded, "base64").toString().split(/:(.*)/s);
    return [
      [variable, username],
      [secret.name, password],
    ];
  });
  return Object.fromEntries(entries.filter(([, value]) => value));
}
