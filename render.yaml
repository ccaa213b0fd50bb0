services:
  - type: web
    name: ngram-chat
    runtime: docker
    plan: free
    healthCheckPath: /healthz
    envVars:
      - key: NGRAM_CLIENT_HEADER
        value: CF-Connecting-IP
      - key: NGRAM_UPLOADS
        value: "true"
      # The free plan has a fraction of one core.
      - key: NGRAM_WORKERS
        value: "1"
      # The free plan does not keep its disk.
      - key: NGRAM_TEMPORARY
        value: "true"
      # Training this much text fits in the plan's 512 MB beside the server.
      - key: NGRAM_MAX_UPLOAD_MB
        value: "2"
      - key: NGRAM_MAX_TEXT_MB
        value: "2"
      - key: NGRAM_QUOTA_MB
        value: "1000"
