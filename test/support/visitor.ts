const unescape = (text) =>
  text.replace(
    /&(amp|quot|#39|lt|gt);/g,
    (_, name) => ({ amp: "&", quot: '"', "#39": "'", lt: "<", gt: ">" })[name],
  );

const attributesOf = (tag) =>
  Object.fromEntries(
    [...tag.matchAll(/([\w-]+)="([^"]*)"/g)].map(([, name, value]) => [name, unescape(value)]),
  );

/** A person at a browser with no scripts: it keeps cookies, follows redirects on loopback and submits forms. */
export function newVisitor() {
  const cookies = new Map();

  async function go(url, init = {}) {
    // An app's redirect URI is where a visit ends.
    if (new URL(url).hostname !== "127.0.0.1" || visitor.stopsAt?.(url))
      return Object.assign(visitor, { url, text: "" });
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(url, { ...init, redirect: "manual", headers: { cookie, ...init.headers } });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const [html, location] = [await response.text(), response.headers.get("location")];
    if (location) return go(new URL(location, url).href);
    const text = unescape(html.replace(/<style[^]*?<\/style>|<[^>]+>/g, " ")).replace(/\s+/g, " ");
    return Object.assign(visitor, { url, html, text, status: response.status });
  }

  const visitor = {
    cookies,
    go,
    stopsAt: undefined,
    /** Presses the first button with this label, having typed `fields` into its form. */
    press(label, fields = {}) {
      for (const [form] of visitor.html.matchAll(/<form[^]*?<\/form>/g)) {
        const button = [...form.matchAll(/(<button[^>]*>)([^<]*)/g)].find(
          ([, , text]) => text.trim() === label,
        );
        if (!button) continue;
        const pressed = attributesOf(button[1]);
        const inputs = [...form.matchAll(/<input[^>]*>/g)].map(([tag]) => attributesOf(tag));
        const given = [...inputs, pressed]
          .filter(({ name }) => name)
          .map(({ name, value = "" }) => [name, value]);
        const action = pressed.formaction ?? attributesOf(/<form[^>]*>/.exec(form)[0]).action ?? "";
        const body = new URLSearchParams({ ...Object.fromEntries(given), ...fields });
        const headers = { origin: new URL(visitor.url).origin };
        return go(new URL(action, visitor.url).href, { method: "POST", body, headers });
      }
      throw new Error(`There is no button "${label}" at ${visitor.url}: ${visitor.text}`);
    },
  };
  return visitor;
}

export const linkIn = ({ text }) => /http\S+\/connect\/\S+/.exec(text)?.[0];
