specVersion: 1
api:
  document: ./openapi/orders.yaml
  binding: ORDERS
  flattenParameters: true
  expose: reads
