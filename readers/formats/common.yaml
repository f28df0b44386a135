# What names mean in every format.

# A counter is told by its words, in any order and spelling: `tokensCacheRead` is `cache_read_input_tokens`.
# Beside a word for the cache, `input` and `prompt` add nothing; nor does `output` beside `reasoning`.
counters:
  input_tokens: [input, total input]
  prompt_tokens: [prompt, total prompt, input prompt]
  uncached_input_tokens: [uncached, fresh, no cache, no cached, cache miss, total uncached]
  cache_read: [cache read, cached, cached read, read, cache hit, cached content, total cached, total cache read]
  cache_write: [cache write, cached write, write, total cache write]
  cache_write_5m: [short, write short, cache short, cache write short]
  cache_write_1h: [long, write long, cache long, cache write long]
  output_tokens: [output, total output]
  reasoning_tokens: [reasoning, total reasoning]
  tool_tokens: [tool use, total tool use]
  total_tokens: [total]
filler: [tokens, token, tok, toks, count, counts, usage, num, number, of, n, sum, details, detail, ephemeral, ttl, llm,
  priority, flex]
synonyms:
  input: [in]
  output: [out, completion, candidates, generated, response]
  read: [reads]
  write: [writes, written, creation, created, create]
  "no": [non]
  reasoning: [thinking, thought, thoughts]
  short: [5m, 5min, 5mins, 5minute, 5minutes, 30m, 30min]
  long: [1h, 1hr, 1hour, 60m, 60min, 12h, 12hr]

# A number that is not understood stops the bill if its name speaks of tokens or the cache, or has only these words.
suspicious: [reused, reuse, stored, store, hit, hits, warm, cold, prefix, saved, input, output, prompt, read, write,
  short, long, new, k, m, thousands, millions, cr, cw, kv, prefill]
not_counters: [cost, costs, price, prices, pricing, usd, dollars, cents, spend, rate, ratio, pct, percent, share, per, max, min,
  minimum, limit, limits, ratelimit, budget, ms, latency, duration, seconds, savings, saving, window, remaining,
  estimate, estimated, headers, discount, threshold, first, chars, characters, bytes, control, ids, ttft, elapsed, took, millis, timestamp]
not_counters_at_end: [id, key, name, ttl, time, at, type, status, version, hash, retention, age, enabled, index,
  breakpoints, sec, s, year, row, line, port, pid, seed, code]
# Counters that only break another one down.
parts: >-
  (^|_)(audio|text|image|video|document|prediction|modality|context_details|diagnostics|fallback_credit)(_|$)|details_((input|output)_)?(priority|flex)$
# Any other whole number might count tokens, unless its name has one of these words.
no_tokens: >-
  (^|_)(http|rpc|net|thread|process|flags|level|severity|sequence|attempts?|retries|temperature|top|score|words|lines|additions|deletions|dropped|queue|queries|searches|sources|requests|created|updated|turns?|step|epoch|page|kind|weight|height|width)(_|$)
# In a folder, files and folders of these names are passed over without making the bill partial.
files_without_usage: >-
  ^\.(git|ds_store|gitignore|gitkeep)$|^(tool-results|sessions-index\.json|readme.*|licen[cs]e.*|thumbs\.db)$|\.(md|rst|png|jpe?g|gif|svg|py|sh|js|ts|toml|lock|meta\.json)$

# The first that a record has is used. For time, model and id, the one nearest to the counters comes first.
labels:
  time: [t_request, time, timestamp, created_at, created, create_time, datetime, request_time, start_time, started_at,
    starting_at, request_created_at, processed_at, usage_date_utc, ts, event_time, date_time_utc, date, day, hour,
    bucket_start, period_start, start_time_unix_nano, start_ns, logged_at, asctime, event.timestamp, keyed_on]
  date: [date, day]
  answered: [t_first, completion_start_time]
  model: [model, model_version, model_permaslug, model_id, model_name, response_model, request_model, ls_model_name,
    llm_model, destination_model, keyed_by]
  id: [response_id, generation_id, id, message_id, request_id]
  task: [task, task_id, session_id, session, conversation_id, conversation, gen_ai.conversation.id, thread_id]
  prefix_hash: [prefix_hash, prefix]
  tenant: [tenant, tenant_id, tenant_name, customer, customer_id, customer_name, team_alias, team_id, team, org, org_id,
    organization, end_user, enduser.id, user_id, user, workspace, workspace_id, project_id]
  route: [route, http.route, endpoint, feature, use_case, workflow, ai.telemetry.functionId]
  service_tier: [service_tier, service_tier.type, traffic_type, response.service_tier, openai.response.service_tier]
  speed: [speed]
  completion_window: [completion_window]
  geo: [inference_geo]
  ttl: [ttl, cache_ttl]
  band: [context_window]
  requests: [requests, request_count, num_requests, n_requests, total_requests, api_requests, num_model_requests,
    number_of_requests, requests_count, calls, call_count, num_calls, n_calls, total_calls, api_calls, invocations,
    api.total_requests, /count]
  cost: [cost, cost_usd, total_cost, total_cost_usd, cost.total, costDetails.total, calculated_total_cost, spend,
    estimated_cost, estimated_cost_usd, llm_cost, cost_cents, total_cents, /charge, /charged, /billed]
  library: [scope.name, instrumentation_scope.name, instrumentation_library.name, otel.scope.name, otel.library.name]
  zone: [timezone, time_zone, tz]
  currency: [currency, currency_code, billing_currency]
  operation: [rpc.method]
  searches: [web_search_requests, server_tool_use.web_search_requests, web_search_count]
# Failing those, a column that is named as a sum of dollars is the own charge. A bare "Price" may be that of a million tokens.
in_dollars: >-
  ((total|amount|price|paid|billed|charged?|cost|spend|spent|fee|in)[ _-]?){0,3}[(\[（]?(usd|(us)?\$|dollars)[)\]）]?|total[ _-]?price
# How records of any other format name themselves and their parent.
tree:
  node: [span_id, run_id, call_id, id]
  parent_node: [parent_span_id, parent_run_id, parent_call_id, parent_id, span_parents]
# Objects whose keys describe the record that holds them.
holders: [metadata, meta, attributes, resource, extra, properties, request_properties, labels, tags, context, request,
  response, response_metadata, request_metadata, requester_metadata, span_context, span_attributes, params, parent,
  resource_attributes, trace, info, model_info, spend_logs_metadata, results]
# A column with one of these words is not offered as a group.
not_groups: [time, timestamp, at, date, nano, cost, spend, price, latency, duration, ms, seconds, tokens, token, usage,
  input, inputs, output, outputs, prompt, completion, text, content, message, messages, body, uuid, object, sdk, scope,
  secret, password, authorization, signature, dotted, flags, schema]

batch_if: {custom_id: ["*"], batch: ["true"], is_batch: ["true"], /recordId: ["*"], /object: [batch],
  /id: [batch_req_*], /result.type: [succeeded], /modelOutput.role: ["*"]}
sum_if: {/type: [turn.completed, result], /object: [batch], /keyed_by: ["*"], /keyed_on: ["*"]}
total_if: {/model: [total, totals, grand total, subtotal, sum], /keyed_by: [total, totals]}
chunk_types: [chat.completion.chunk]  # under any key, these mark a chunk of a stream

# Lists of records. If they hold usage, the usage of the record around them is only their sum.
containers: [data, results, spans, scopeSpans, resourceSpans, instrumentationLibrarySpans, batches, observations,
  child_runs, children, steps, request_usage_entries, raw_responses, calls]
# What was said, which may quote anything. It is never looked into.
content: [content, choices, parts, inputs, tools, tool_calls, toolCalls, toolResults, inputBodyJson, delta,
  content_block, serialized, logprobs, headers, sdk_http_response, model_map_information, proxy_server_request,
  request_body, lastModelUsage, toolUseResult, arguments, args, usage_including_cached_inference]
# Keys whose value may be JSON written as text, besides any that speak of usage or tokens.
embedded: [metadata, response, response_metadata, attributes, extra, outputs, data, payload, cache_creation,
  SpanAttributes, outputBodyJson, response_body, ai.response.providerMetadata]
# Keys under which a logger keeps a line that it was given.
messages: [message, msg, log, line, text, textPayload, body, Body, "@message"]
