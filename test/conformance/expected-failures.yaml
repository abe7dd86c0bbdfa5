# Each entry is a scenario, or one check as <scenario>:<check>. A warning counts as a failure.
# The test fails on a failure that is not listed, and on an entry that no longer fails.

- reason: Postern serves tools only. It declares no prompts, resources, completions or logging.
  both:
    - completion-complete
    - prompts-list
    - prompts-get-simple
    - prompts-get-with-args
    - prompts-get-embedded-resource
    - prompts-get-with-image
    - resources-list
    - resources-read-text
    - resources-read-binary
    - resources-templates-read
  2025-11-25:
    - logging-set-level
    - tools-call-with-logging
    - resources-subscribe
    - resources-unsubscribe
  2026-07-28:
    - sep-2164-resource-not-found
    - input-required-result-non-tool-request
    - caching:sep-2549-prompts-list-caching-hints
    - caching:sep-2549-resources-list-caching-hints
    - caching:sep-2549-resources-templates-list-caching-hints

- reason: A call is one HTTP exchange, so its result has one kind of content.
  both:
    - tools-call-mixed-content

- reason: >-
    The only thing that Postern asks of a client is one yes or no, under its own key and with its own state.
    These need sampling, roots, form fields, several questions, or the suite's key "user_name".
  2025-11-25:
    - tools-call-sampling
    - tools-call-elicitation
    - elicitation-sep1034-defaults
    - elicitation-sep1330-enums
  2026-07-28:
    - input-required-result-basic-elicitation
    - input-required-result-basic-sampling
    - input-required-result-basic-list-roots
    - input-required-result-multiple-input-requests
    - input-required-result-multi-round
    - input-required-result-capability-check
    - input-required-result-ignore-extra-params

- reason: No tool requires a capability. A client without elicitation confirms with a token.
  2026-07-28:
    - server-stateless:sep-2575-server-rejects-undeclared-capability
    - server-stateless:sep-2575-missing-capability-http-400

- reason: Streamable HTTP is stateless, and these need a session id.
  2025-11-25:
    - server-sse-multiple-streams
    - server-sse-polling

- reason: No argument is mirrored into a header with x-mcp-header, which is optional.
  2026-07-28:
    - http-custom-header-server-validation

- reason: >-
    Listed schemas are simplified on purpose, because some clients refuse these keywords.
    Arguments are still validated against the full schema.
  both:
    - json-schema-2020-12:json-schema-2020-12-$schema
    - json-schema-2020-12:json-schema-2020-12-$defs
  2026-07-28:
    - json-schema-2020-12:sep-2106-composition-keywords-preserved
    - json-schema-2020-12:sep-2106-conditional-keywords-preserved
    - json-schema-2020-12:sep-2106-anchor-keyword-preserved
