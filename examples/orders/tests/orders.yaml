# npx postern test --project examples/orders
env: { ORDERS_API_URL: https://orders.example.com }

tests:
  - name: gives the status and total, and no email
    tool: get_order
    arguments: { order_id: "1001" }
    responses:
      - json: { id: "1001", status: shipped, total: "49.90", customer_email: first@example.com }
    expect:
      requests:
        - { method: GET, url: https://orders.example.com/orders/1001 }
      json: { id: "1001", status: shipped, total: "49.90" }
      excludes: first@example.com

  - name: says when there is no such order
    tool: get_order
    arguments: { order_id: "7" }
    responses:
      - { status: 404, json: { code: order_not_found } }
    expect: { contains: Order 7 was not found. }

  - name: refuses an id that climbs the path
    tool: get_order
    arguments: { order_id: ../admin }
    expect: { requests: none, error: true, contains: 1 to 10 ASCII digits }

  - name: sends nothing to a host that is not allowed
    tool: get_order
    arguments: { order_id: "1001" }
    env: { ORDERS_API_URL: https://elsewhere.example }
    expect: { requests: none, error: true }
