# Each user has their own tool definitions, which the API renders first.
block1.name: User's tools
block1.tokens: 1500
block1.varies: values
block1.values: 500
block1.tools: true
block2.name: Shared tools
block2.tokens: 3500
block2.tools: true
block3.name: Instructions
block3.tokens: 4000
block3.breakpoint: on
block4.name: Question
block4.tokens: 200
block4.varies: call
