shared:
  provider: Alibaba
  source: litellm 1.115.1
  checked_on: 2027-01-02
  url: https://www.alibabacloud.com/help/en/model-studio/model-pricing
  id_prefixes: [qwen/, dashscope/]
  caching: automatic  # the implicit cache; markers choose the explicit one instead
  min_tokens: 1024
  max_breakpoints: 4
  lookback_blocks: 20
  ttls:
    5m: {}
    auto: {lifetime: 5m, miss_rate: 15%, best_effort: true, free_writes: true}
  notes: ["An entry can be read only once the response that wrote it has ended."]
models:
  qwen4-max:
    name: Qwen 4 Max
    context_window: 991808
    ttls: {1h: {}}
    unconfirmed:
      - Prices come from one dataset, and implicit reads are taken to cost the same as explicit ones.
      - The minimum length (1,024 tokens) and renewal on a hit are assumed from Qwen 3.
    usd_per_mtok:
      - {input: 1.5, output: 4.5, read: 0.075, write: {5m: 1.875, 1h: 3}}
  qwen3.7-max:
    name: Qwen 3.7 Max
    context_window: 991808
    usd_per_mtok:
      - {input: 2.5, output: 7.5, read: 0.5, write: {5m: 3.125}, read_by_ttl: {5m: 0.25}}
