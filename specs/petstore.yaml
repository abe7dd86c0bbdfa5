# Swagger's public demo API. Its document (Apache 2.0) is the copy in @readme/oas-examples.
specVersion: 1
name: Petstore
description: Pets, orders and users in Swagger's demo store.

api:
  document: ./openapi/petstore.json
  overlays: [./openapi/petstore.overlay.yaml]
  baseUrl: https://petstore.swagger.io/v2
  expose: all
  confirm: destructive
