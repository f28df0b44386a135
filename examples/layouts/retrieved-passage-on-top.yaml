# Retrieval results are put first, as context.
block1.name: Retrieved passage
block1.tokens: 1500
block1.varies: call
block2.name: Instructions
block2.tokens: 2500
block3.name: Examples
block3.tokens: 4000
block3.breakpoint: on
block4.name: Question
block4.tokens: 100
block4.varies: call
