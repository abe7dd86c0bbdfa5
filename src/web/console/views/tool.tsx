import { CONFIRMATION_ARGUMENT } from "../../../catalog/tool.ts";
import { describedTool, estimateTokens, TRAITS } from "../../../discovery/listing/directory.ts";
import { HttpError } from "../../../runtime/core/http-error.ts";
import { linkTo } from "../shared/place.ts";
import { Fields } from "./fields.tsx";
import { CodeField, scriptToolsOf } from "./scripts.tsx";
import { ToolFacts } from "./tools.tsx";
import { type Access, toolsOf, type Viewer } from "./viewer.ts";

const LONG_DESCRIPTION = 300;

/** As it was written. A long one is folded after its first line, to keep the form in sight. */
function Description({ text }: { text: string }) {
  const foldAt = text.length > LONG_DESCRIPTION ? text.indexOf("\n") : -1;
  if (foldAt < 0) return <p class="description">{text}</p>;
  return (
    <details class="description">
      <summary>{text.slice(0, foldAt)}</summary>
      {text.slice(foldAt).trim()}
    </details>
  );
}

const Outcome = () => (
  <section id="outcome" tabindex={-1} aria-labelledby="verdict" hidden>
    <h3 id="verdict" />
    <div id="blocks" />
    <details id="sent">
      <summary>Arguments of this call</summary>
      <pre id="sent-arguments" tabindex={0} />
    </details>
    <div id="paging" class="actions" hidden>
      <button id="more" type="button" data-action="more">
        Show the next part
      </button>
    </div>
    <div id="confirming" class="actions" hidden>
      <a id="approval" target="_blank" rel="noopener" hidden>
        Open the approval page
      </a>
      <button id="confirm" type="button" data-action="confirm" class="primary">
        Confirm and call
      </button>
    </div>
  </section>
);

export async function toolPanel(viewer: Viewer, access: Access, name: string) {
  const { server } = access;
  const entry = (await toolsOf(access)).find(([each]) => each === name);
  const tool = entry ? await server.tool(name) : scriptToolsOf(access).find((each) => each.name === name);
  if (!tool) throw new HttpError(404, "No such tool for this key.");

  const described = describedTool(tool, await server.definitions());
  const [, , traits, tokens = estimateTokens(described)] = entry ?? [
    name,
    "",
    tool.annotations.readOnlyHint ? TRAITS.readOnly : TRAITS.destructive,
  ];
  const mayQueue = tool.kind === "script" && tool.mayQueue;
  const isGuarded = tool.confirm || mayQueue;
  const { inputSchema } = described;
  // The script fills this one in, once the person has seen the preview.
  const asked = Object.entries(inputSchema.properties ?? {}).filter(
    ([field]) => !isGuarded || field !== CONFIRMATION_ARGUMENT,
  );
  const kind = tool.confirm ? "preview" : tool.annotations.readOnlyHint ? "read" : "write";
  return (
    <section class="card panel">
      <div class="heading">
        <h2 id="tool" tabindex={-1}>
          {name}
        </h2>
        <a class="close" href={linkTo({ ...viewer.place, tool: undefined })}>
          Close
        </a>
      </div>
      <div class="heading">
        {tool.operation && <code class="muted">{tool.operation}</code>}
        <ToolFacts traits={traits} tokens={tokens} />
      </div>
      <Description text={tool.description} />
      <form
        id="call"
        data-server={server.info.name}
        data-tool={name}
        data-kind={kind}
        data-queues={mayQueue || undefined}
        data-more={tool.output.more}
      >
        <fieldset id="fields">
          {entry ? (
            <Fields schema={{ ...inputSchema, properties: Object.fromEntries(asked) }} />
          ) : (
            <CodeField />
          )}
        </fieldset>
        <fieldset id="written" hidden disabled>
          <label for="arguments">Arguments as JSON</label>
          <textarea id="arguments" rows={6} spellcheck={false} />
          <p id="unfit" class="notice" role="status" hidden />
          <details>
            <summary>Schema</summary>
            <pre>{JSON.stringify(inputSchema, null, 2)}</pre>
          </details>
        </fieldset>
        <div class="actions">
          <button id="submit" class="primary">
            {tool.confirm ? "Preview" : "Call"}
          </button>
          <button id="switch-editor" type="button" data-action="switch-editor">
            Edit as JSON
          </button>
        </div>
      </form>
      <Outcome />
    </section>
  );
}
