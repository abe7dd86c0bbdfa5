specVersion: 1
name: basket
description: Price a basket from the example shop.

secrets:
  - { name: SHOP_API_KEY, hosts: ["127.0.0.1:8788"] }

tools:
  - name: get_product
    description: One product, by its id.
    input:
      type: object
      properties: { productId: { type: string } }
      required: [productId]
    http:
      url: http://127.0.0.1:8788/products/{{input.productId}}
      headers: { X-API-Key: "{{secrets.SHOP_API_KEY}}" }

  # The shop has no endpoint for this, so the tool makes a request for each product.
  - name: price_basket
    description: The total price of some products in cents, and the ids that the shop does not know.
    input:
      type: object
      properties: { productIds: { type: array, items: { type: string }, maxItems: 40 } }
      required: [productIds]
    uses: [get_product]
    script: |
      const unknown = [];
      const prices = await Promise.all(input.productIds.map(async (productId) => {
        try {
          return (await call("get_product", { productId })).priceCents;
        } catch (error) {
          if (error.status !== 404) throw error;
          unknown.push(productId);
          return 0;
        }
      }));
      return { totalCents: prices.reduce((sum, price) => sum + price, 0), unknown };
