/** Finds the document of a Swagger UI, Redoc or similar page. Its scripts are searched as text, and never run. */

const QUOTED = String.raw`["'\`]([^"'\`\s<>]{1,2000})["'\`]`;

/** The surest first. */
const DOCUMENT_LINKS = [
  String.raw`\b(?:spec-url|data-source|data-spec-url|data-url|apiDescriptionUrl)\s{0,8}=\s{0,8}${QUOTED}`,
  String.raw`\bRedoc\.init\(\s{0,64}${QUOTED}`,
  String.raw`\b(?:url|configUrl|specUrl|swaggerUrl)["']?\s{0,8}[:=]\s{0,8}${QUOTED}`,
  String.raw`["'\`]([^"'\`\s<>]{0,500}(?:openapi|swagger|api-docs)[\w.-]{0,32}\.(?:json|ya?ml))["'\`]`,
].map((source) => new RegExp(source, "gi"));

const SCRIPT = new RegExp(String.raw`<script\b[^<>]{0,500}?\ssrc=${QUOTED}`, "gi");
/** `swagger-initializer.js`, `swagger-ui-init.js` and the like, rather than the libraries. */
const CONFIGURES = /(?:init|initializer|config|index)\.js$/;

export const isPage = (text: string): boolean => /^\s*</.test(text);

export const isLoginPage = (html: string): boolean => /<input\b[^<>]{0,500}\btype=["']?password/i.test(html);

function linksIn(text: string, patterns: RegExp[], base: URL): URL[] {
  const written = patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, link = ""]) => link));
  return written
    .flatMap(
      (link) =>
        URL.parse(link.replace(/\\\/|\\u002f/gi, "/").replace(/&amp;|\\u0026/g, "&"), base.href) ?? [],
    )
    .filter(({ protocol }) => /^https?:$/.test(protocol));
}

/** `text` is a page, or a script or configuration that the page at `page` loads. */
export const documentLinksIn = (text: string, page: URL): URL[] => linksIn(text, DOCUMENT_LINKS, page);

export const scriptLinksIn = (html: string, page: URL): URL[] =>
  linksIn(html, [SCRIPT], page).filter(({ pathname }) => CONFIGURES.test(pathname));

/** The JSON of a document that swagger-ui-express, NestJS or `redocly build-docs` wrote into a script. */
export function embeddedDocumentIn(text: string): string | undefined {
  const start = /(?<=(?:"swaggerDoc"|"spec":\{"data"|\bspec"?):\s{0,8})\{\s{0,64}"(?!data")/.exec(
    text,
  )?.index;
  if (start === undefined) return undefined;
  let [depth, isInString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') isInString = !isInString;
    else if (isInString) at += Number(char === "\\");
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return text.slice(start, at + 1);
  }
  return undefined;
}
