# yaml-language-server: $schema=../schemas/test.schema.json
tests:
  - name: deletes no pet until that is confirmed
    tool: deletePet
    arguments: { pathParameters: { petId: 1 } }
    expect: { requests: none, error: true, contains: "confirmation:" }

  - name: deletes a pet once that is confirmed
    tool: deletePet
    arguments: { pathParameters: { petId: 1 } }
    confirm: true
    responses: [{ status: 204 }]
    expect:
      requests:
        - { method: DELETE, url: https://petstore.swagger.io/v2/pet/1 }
