# Block sizes measured on the real API. Its tool list is text inside the system prompt.
block1.name: Instructions
block1.tokens: 1411
block1.breakpoint: on
block2.name: Tool list
block2.tokens: 1573
block2.breakpoint: on
block3.name: Examples
block3.tokens: 996
block3.breakpoint: on
block4.name: Handbook
block4.tokens: 1917
block4.breakpoint: on
block5.name: Question
block5.tokens: 18
block5.varies: call
