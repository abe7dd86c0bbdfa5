specVersion: 1
name: shop
version: 1.0.0
description: Find products, place orders and cancel them.

secrets:
  - { name: SHOP_API_KEY, hosts: ["127.0.0.1:8788"] }

api:
  document: ./openapi/shop.json
  baseUrl: http://127.0.0.1:8788
  auth: { ApiKeyAuth: "{{secrets.SHOP_API_KEY}}" }

defaults:
  output: { redact: [customerEmail] }

tools:
  - name: search_products
    operation: searchProducts
    arguments:
      q: { name: query }
      limit: { default: 5 }
    output:
      select: "{items: items[].{id: id, name: name, priceCents: priceCents}, nextCursor: nextCursor}"

  - name: get_product
    operation: getProduct

  - name: create_order
    operation: createOrder
    arguments:
      Idempotency-Key:
        name: idempotencyKey
        description: Make one up for each order that the user asks for, and reuse it on a retry.
    output: { includeStatus: true } # 201 for a new order, 200 for a replay

  - name: cancel_order
    operation: cancelOrder
    annotations: { destructiveHint: true }
    confirm:
      message: Cancel order {{input.orderId}}?
      preview:
        operation: getOrder
        select: "{id: id, status: status, totalCents: totalCents}"
