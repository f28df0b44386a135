shared:
  provider: Groq
  source: genai-prices 0.4.2 and litellm 1.115.1
  checked_on: 2027-01-02
  id_prefixes: [groq/]
  caching: automatic
  ttls:
    2h:
      free_writes: true
      how_to: There is nothing to set. Keep the unchanging text at the start of the prompt.
  how_to_ping: Resend the cached prompt with the smallest output limit.
  tokenizer: o200k
  min_tokens: 1024
  unconfirmed: ["The minimum length is not published; 1,024 tokens is assumed."]
  modes:
    batch: {factor: 0.5, caches: false}
    flex: {factor: 1}
models:
  openai/gpt-oss-120b:
    name: GPT-OSS 120B on Groq
    context_window: 131072
    usd_per_mtok:
      - {input: 0.15, output: 0.6, read: 0.075}
      - {from: 2026-12-04, input: 0.33, output: 0.71, read: 0.17}
