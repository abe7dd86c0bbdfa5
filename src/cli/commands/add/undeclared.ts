import { listIn, objectIn } from "../../../formats/json/objects.ts";
import { textIn } from "../../../compiler/openapi/fields.ts";
import { valueAt } from "../../../compiler/source/source.ts";
import { prefixIn } from "./schemes.ts";

/** Signs of a credential that the document declares no security scheme for. */

export interface CredentialHeader {
  name: string;
  /** What stands before the secret, such as "Bearer ". Undefined if nobody says. */
  prefix?: string;
}

/** The header that opened the document. Names are in lower case. */
export function credentialHeaderIn(headers: Record<string, string> = {}): CredentialHeader | undefined {
  if (headers.authorization)
    return { name: "Authorization", prefix: /^[\w-]+ (?=\S)/.exec(headers.authorization)?.[0] ?? "" };
  const name = Object.keys(headers).find((each) => /(?:key|token|auth|secret)$/.test(each));
  return name === undefined ? undefined : { name, prefix: "" };
}

/** OpenAPI has a header parameter named Authorization ignored, yet generators declare a credential that way. */
export function authorizationParameterIn(data: unknown): CredentialHeader | undefined {
  const pathItems = Object.values(objectIn(valueAt(data, ["paths"])));
  const found = [
    ...Object.values(objectIn(valueAt(data, ["components", "parameters"]) ?? valueAt(data, ["parameters"]))),
    ...pathItems
      .flatMap((item) => [item, ...Object.values(objectIn(item))])
      .flatMap((owner) => listIn(objectIn(owner).parameters)),
  ]
    .map(objectIn)
    .filter(
      (parameter) => parameter.in === "header" && textIn(parameter.name)?.toLowerCase() === "authorization",
    );
  if (found.length === 0) return undefined;

  const prefixes = found.flatMap((parameter) =>
    [parameter, objectIn(parameter.schema)].flatMap(({ description, example, default: usual }) => [
      /^(?:Bearer|Token|Basic) /i.exec(textIn(example ?? usual) ?? "")?.[0],
      prefixIn(textIn(description)),
    ]),
  );
  return { name: "Authorization", prefix: prefixes.find((prefix) => prefix !== undefined) };
}

/** What a 401's `WWW-Authenticate` asks for. */
export function challengeIn(headers: Headers): CredentialHeader {
  const word = /^(?:Bearer|Basic|Token)\b/i.exec(headers.get("www-authenticate") ?? "")?.[0];
  return { name: "Authorization", prefix: word && `${word} ` };
}
