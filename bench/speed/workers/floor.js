// The least that any gateway in workerd must do: parse, fetch, answer. It checks nothing.
export default {
  async fetch(request, env) {
    const { id, params } = await request.json();
    const headers = { authorization: `Bearer ${env.API_TOKEN}` };
    const response = await fetch(`${env.API_URL}/pet/${params.arguments.id}`, { headers });
    const content = [{ type: "text", text: await response.text() }];
    return Response.json({ jsonrpc: "2.0", id, result: { content } });
  },
};
