overlay: 1.0.0
info: { title: Petstore as it runs, version: 1.0.0 }
actions:
  - description: The demo checks no credentials.
    target: $.paths.*.*.security
    remove: true
