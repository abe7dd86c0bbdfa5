# yaml-language-server: $schema=schemas/postern.schema.json
# Who may call the servers, and how often. This file is committed, and holds no secret.

# For each key, the owner's too. It also takes perDay and concurrency, or can be off.
rateLimit: { perMinute: 600 }

# How long calls are logged, or off.
# activity: { days: 30 }

# Web pages that may call the servers from a browser.
# allowedOrigins: [https://app.example]

# "postern keys create <name> --servers <list>" adds one. The owner key is the secret POSTERN_KEY.
keys: []
