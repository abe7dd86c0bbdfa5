specVersion: 1
name: orders
description: Look up an order's status and total.

# ORDERS_API_URL is a Worker variable. It may point only at these hosts.
allowedHosts: [orders.example.com, "127.0.0.1:8789"]

tools:
  - name: get_order
    description: One order's status and total, by its numeric id.
    input:
      type: object
      properties:
        order_id:
          type: string
          description: Digits only, such as "1001".
          pattern: "^[0-9]{1,10}$"
          errorMessage: send the id as a string of 1 to 10 ASCII digits, such as "1001"
      required: [order_id]
    http:
      url: "{{env.ORDERS_API_URL}}/orders/{{input.order_id}}"
      timeoutMs: 5000
    output:
      select: "{id: id, status: status, total: total}"
      redact: [customer_email]
      onStatus:
        404: Order {{input.order_id}} was not found.
