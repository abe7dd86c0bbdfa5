# npx postern test --project examples/shop
shared:
  order: &order { id: o-1001, status: placed, totalCents: 2400, customerEmail: first@example.com }

tests:
  - name: searches with the API's key, and keeps three fields
    tool: search_products
    arguments: { query: mug }
    responses:
      - json:
          items: [{ id: p-101, name: Enamel mug, priceCents: 1200, category: kitchen }]
          nextCursor: null
    expect:
      requests:
        - method: GET
          url: /products?q=mug&limit=5
          headers: { X-API-Key: MASKED_SHOP_API_KEY }
      json: { items: [{ id: p-101, name: Enamel mug, priceCents: 1200 }], nextCursor: null }

  - name: places an order under its idempotency key
    tool: create_order
    arguments: { idempotencyKey: order-0001, items: [{ productId: p-101, quantity: 2 }] }
    responses:
      - { status: 201, json: *order }
    expect:
      requests:
        - method: POST
          url: /orders
          headers: { Idempotency-Key: order-0001 }
          json: { items: [{ productId: p-101, quantity: 2 }] }
      contains: "Status: 201"
      excludes: first@example.com

  - name: cancels an order once that is confirmed
    tool: cancel_order
    arguments: { orderId: o-1001 }
    confirm: true
    responses:
      - json: *order
      - json: { <<: *order, status: cancelled }
    expect:
      requests:
        - { method: GET, url: /orders/o-1001 }
        - { method: POST, url: /orders/o-1001/cancel }
      contains: cancelled
      excludes: first@example.com

  # Misuse

  - name: only previews a cancellation that is not confirmed
    tool: cancel_order
    arguments: { orderId: o-1001 }
    responses:
      - json: *order
    expect:
      requests:
        - { method: GET, url: /orders/o-1001 }
      error: true
      contains: Cancel order o-1001?

  - name: refuses a negative quantity
    tool: create_order
    arguments: { idempotencyKey: order-0002, items: [{ productId: p-101, quantity: -1 }] }
    expect: { requests: none, error: true, contains: quantity }

  - name: refuses an id that climbs the path
    tool: get_product
    arguments: { productId: .. }
    expect: { requests: none, error: true, contains: would address something else }

  - name: hides the key when the API repeats it
    tool: get_product
    arguments: { productId: p-101 }
    responses:
      - { status: 401, json: { message: MASKED_SHOP_API_KEY has expired. } }
    expect: { error: true, contains: has expired, excludes: MASKED_SHOP_API_KEY }

  - name: does not expose the preview's operation
    tool: getOrder
    arguments: { orderId: o-1001 }
    expect: { requests: none, error: unknown_tool }
