# Tokens for each piece of text on o200k_base, by kind of content. `python -m benchmarks text_pieces` fits them.
pieces:
  prose: {word: 0.95, long_word: 0.66, long_foreign_word: 1.61, very_long_word: 1.72, stop: 0.27}
  numbers: {number: 0.86, digit: 0.21, spaced_number: 1.36}
  symbols: {symbol_run: 0.76, indent: 1.07, line: 0.72, pictograph: 1.52}
  other_scripts: {accented: 1.16, alphabetic: 0.32, indic: 0.42, cjk: 0.72}

# A model's `tokenizer` names its family. Each has a factor for every kind of content above, and the tokens that frame
# a message, a tool, a tool call or result, and the use of tools at all. `python -m benchmarks tokens` fits them to
# the counts that providers reported. What a family leaves out, and any family that is not here, comes from `generic`.
families:
  generic: {prose: 1.05, numbers: 1.2, symbols: 1.05, other_scripts: 1.05, message: 4, tool: 8, tool_call: 10,
            tool_instructions: 30, attachment: 1500, sealed_byte: 0.2}
  claude: {prose: 1.05, numbers: 1.16, symbols: 1.02, other_scripts: 1.05, message: 4, tool: 8, tool_call: 11, tool_instructions: 279}
  claude-4.7: {prose: 1.29, numbers: 1.36, symbols: 1.25, other_scripts: 1.05, message: 4, tool: 8, tool_call: 11, tool_instructions: 279}
  deepseek: {prose: 1.01, numbers: 1.17, symbols: 1.02, other_scripts: 1.01, message: 4, tool: 11, tool_call: 18, tool_instructions: 293}
  gemini: {prose: 0.92, numbers: 1.52, symbols: 0.94, other_scripts: 0.94, message: 4, tool: 8, tool_call: 10, tool_instructions: 95}
  grok: {prose: 1.01, numbers: 1.16, symbols: 1.01, other_scripts: 1.01, message: 4, tool: 8, tool_call: 10, tool_instructions: 1}
  mistral: {prose: 1.01, numbers: 1.64, symbols: 1.01, other_scripts: 1.01, message: 4, tool: 8, tool_call: 10, tool_instructions: 0}
  o200k: {prose: 1.00, numbers: 1.00, symbols: 1.00, other_scripts: 1.00, message: 4, tool: 8, tool_call: 9, tool_instructions: 0}
