shared:
  provider: Amazon Bedrock
  source: genai-prices 0.4.2 and litellm 1.115.1
  checked_on: 2027-01-02
  url: https://aws.amazon.com/bedrock/pricing/
  caching: opt_in
  ttls:
    5m:
      free_writes: true
      how_to: 'Add a {"cachePoint": {"type": "default"}} block after the system text or message to cache.'
  how_to_ping: Resend the cached prompt with its cachePoint and the smallest output limit.
  tokenizer: nova
  invalidates: {tool_choice: messages}
  marks_tools: false
  min_tokens: 1000
  max_cached_tokens: 20000
  max_breakpoints: 4
  modes:
    batch: {factor: 0.5, caches: false}
  unconfirmed:
    - The write price is disputed (free, or the input price); the input price is used.
    - The documented cap of 20,000 cached tokens is applied, though one user saw more.
models:
  "global.amazon.nova-2-lite-v1:0":
    name: Nova 2 Lite
    context_window: 1000000
    usd_per_mtok:
      - {input: 0.3, output: 2.5, read: 0.075}
  "amazon.nova-pro-v1:0":
    name: Nova Pro
    context_window: 300000
    aliases: ["us.amazon.nova-pro-v1:0"]
    usd_per_mtok:
      - {input: 0.8, output: 3.2, read: 0.2}
