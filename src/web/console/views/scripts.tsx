import type { ScriptTool } from "../../../catalog/tool.ts";
import { SCRIPT_TOOLS } from "../../../discovery/listing/script-tools.ts";
import { linkTo } from "../shared/place.ts";
import type { Access, Viewer } from "./viewer.ts";

export const scriptToolsOf = ({ server, caller: { rules } }: Access): ScriptTool[] =>
  server.info.scripts && !rules.approver
    ? SCRIPT_TOOLS.filter(({ annotations }) => annotations.readOnlyHint || !rules.readOnly)
    : [];

export function ScriptLinks({ viewer, access }: { viewer: Viewer; access: Access }) {
  const tools = scriptToolsOf(access);
  if (tools.length === 0) return null;
  return (
    <p class="actions">
      {tools.map(({ name, annotations }) => (
        <a href={linkTo({ ...viewer.place, tool: name })}>
          {annotations.readOnlyHint ? "Run a script" : "Run a script that writes"}
        </a>
      ))}
    </p>
  );
}

export const CodeField = () => (
  <div class="field">
    <label for="field-code">code</label>
    <textarea
      id="field-code"
      data-name="code"
      data-kind="text"
      rows={10}
      required
      autocapitalize="off"
      spellcheck={false}
    />
  </div>
);
