specVersion: 1
api:
  document: ./openapi/orders.yaml
  binding: ORDERS
  expose: reads
