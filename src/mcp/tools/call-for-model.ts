import { CONFIRMATION_ARGUMENT } from "../../catalog/tool.ts";
import { type Input, type InvokeOptions, newCallState } from "../../runtime/core/call.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { toToolError } from "../../runtime/core/to-tool-error.ts";
import { ConfirmationQuestion, ToolError } from "../../runtime/core/tool-error.ts";
import { invoke } from "../../runtime/invoke.ts";
import { record } from "../../runtime/stages/record.ts";
import { readMore } from "../render/more.ts";
import { render, renderError, type View } from "../render/render.ts";
import type { Rendered } from "../render/result.ts";

/** The arguments that choose what is shown of a result. They are never sent to the API. */
export interface ViewArguments {
  more?: unknown;
  fields?: unknown;
}

const MAX_FIELDS = 200;
const NO_SECOND_WRITE = { advice: 'It takes no "more", since a write is never sent again.' };

/**
 * `invoke`, and then `render`. Search mode's call tools give `wrapped`; otherwise those arguments are in `input`.
 * An unknown tool and a question are left to the caller.
 */
export async function callForModel(
  context: RequestContext,
  name: string,
  given: Input,
  options: InvokeOptions,
  wrapped?: ViewArguments,
): Promise<Rendered | ToolError> {
  let input = given;
  let view: View;
  try {
    let asked = wrapped;
    if (!asked) [asked, input] = await splitArguments(context, name, given);
    const fields = fieldsIn(asked.fields);
    const call = [context.endpoint.info.name, name, { ...input, [CONFIRMATION_ARGUMENT]: null }, fields];
    const bookmark = (asked.more ?? "") === "" ? { position: [] } : await readMore(asked.more, call);
    view = { bookmark, fields, call, isWrapped: wrapped !== undefined };
  } catch (thrown) {
    const state = newCallState();
    return renderError(record(context, state, toToolError(thrown, state)));
  }
  const { page, position } = view.bookmark;
  const goesOn = page !== undefined || position.length > 0;
  const outcome = await invoke(
    context,
    name,
    input,
    goesOn ? { ...options, page, readOnly: NO_SECOND_WRITE } : options,
  );
  if (outcome instanceof ConfirmationQuestion || (!outcome.ok && outcome.kind === "unknown_tool"))
    return outcome;
  return render(outcome, view);
}

/** A tool may have a `more` or `fields` of its own, which stays in its input. */
async function splitArguments(
  { endpoint }: RequestContext,
  name: string,
  input: Input,
): Promise<[ViewArguments, Input]> {
  if (!Object.keys(input).some((key) => /^(?:_*more|fields)$/.test(key))) return [{}, input];
  const located = endpoint.locate(name);
  const { more, fields } = (await located?.server.tool(located.name))?.output ?? {};
  const own = Object.entries(input).filter(([key]) => key !== more && !(fields && key === "fields"));
  return [{ more: more && input[more], fields: fields && input.fields }, Object.fromEntries(own)];
}

function fieldsIn(given: unknown): string[] | undefined {
  // Some clients send a list as JSON text.
  const paths =
    typeof given === "string" ? given.replace(/^\[(?=\s*["\]])|\]$|["\s]/g, "").split(",") : (given ?? []);
  if (!Array.isArray(paths) || paths.length > MAX_FIELDS || paths.some((path) => typeof path !== "string"))
    throw new ToolError(
      "invalid",
      `fields must be a list of up to ${MAX_FIELDS} paths, such as ["id","user.login"].`,
    );
  const written = (paths as string[]).filter(Boolean);
  return written.length > 0 ? written : undefined;
}
