const ORDERS = [{ id: 1001, status: "shipped", totalCents: 4250 }];

/** A private API. It trusts the Worker in front of it to say who is calling. */
export default {
  fetch(request: Request): Response {
    if (!request.headers.has("x-caller")) return Response.json({ error: "No caller." }, { status: 401 });
    const { pathname } = new URL(request.url);
    const order = ORDERS.find(({ id }) => pathname === `/orders/${id}`);
    return order ? Response.json(order) : Response.json({ error: "No such order." }, { status: 404 });
  },
};
