import { listen, type Listening } from "../harness/listen.ts";

/** Every side must send it. Postern also has to look for it in every response. */
export const API_TOKEN = "tok_4f9Qx7LmZp2Rv8Ks1Yd6Hn3Bw0Tc5Ja-EgU";

/** About 250 bytes. */
export const recordOf = (id: number) => ({
  id,
  name: `Rex ${id}`,
  category: { id: 7, name: "Dogs" },
  photoUrls: ["https://photos.example/pets/rex-in-the-garden.jpg"],
  tags: [{ id: 1, name: "friendly" }],
  status: "available",
  owner: { name: "Ada", email: "ada@mail.example" },
});

function pageOf(bytes: number): string {
  const count = Math.floor(bytes / (JSON.stringify(recordOf(1000)).length + 1));
  return JSON.stringify({ total: count, items: Array.from({ length: count }, (_, id) => recordOf(id)) });
}

export const LONG_ID_PREFIX = "922337203685477";

const PAGES: Record<string, Buffer> = {
  small: Buffer.from(pageOf(1000)),
  medium: Buffer.from(pageOf(100_000)),
  paged: Buffer.from(pageOf(1_000_000).replace(/"total":\d+/, `"next":"?cursor=b"`)),
  large: Buffer.from(pageOf(1_000_000)),
  long: Buffer.from(
    pageOf(940_000).replaceAll(/(?<=[,[]\{"id":)\d+(?=,"name":"Rex)/g, `${LONG_ID_PREFIX}$&`),
  ),
  csv: Buffer.from(`id,name\n${"1234,Rex!\n".repeat(100_000)}`),
  echo: Buffer.from(pageOf(1_000_000).replace("Rex 1", API_TOKEN)),
};

/** The upstream of every side. A path that ends in a page's name gives that page, and any other a record. */
export function startApi(): Promise<Listening> {
  return listen(({ url = "", headers }, response) => {
    if (headers.authorization !== `Bearer ${API_TOKEN}`) return response.writeHead(401).end();
    const last = url.slice(url.lastIndexOf("/") + 1);
    response.setHeader("content-type", last === "csv" ? "application/octet-stream" : "application/json");
    return response.end(PAGES[last] ?? JSON.stringify(recordOf(Number(last))));
  });
}
