shared:
  provider: Moonshot
  source: genai-prices 0.4.2 and litellm 1.115.1
  checked_on: 2027-01-02
  url: https://platform.kimi.ai/docs/pricing/chat
  id_prefixes: [moonshotai/, moonshot/]
  caching: automatic
  ttls:
    5m:
      how_to: There is nothing to set. Keep the unchanging text at the start of the prompt.
    1h:
      how_to: Ask for the 1h TTL at the top level of the request. Markers inside messages are ignored.
  how_to_ping: Resend the cached prompt with the smallest output limit.
  tokenizer: kimi
  min_tokens: 1024
  unconfirmed:
    - The minimum length is not published; 1,024 tokens is assumed.
    - A hit is taken to renew the lifetime.
models:
  kimi-k3.1-pro:
    name: Kimi K3.1 Pro
    context_window: 1048576
    usd_per_mtok:
      - {input: 2, output: 10, read: 0.2, write: {5m: 2, 1h: 4}}
  kimi-k3:
    name: Kimi K3
    context_window: 1048576
    usd_per_mtok:
      - {input: 3, output: 15, read: 0.3, write: {5m: 3, 1h: 6}}
