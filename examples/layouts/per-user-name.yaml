# The system prompt opens by greeting the user.
block1.name: User name
block1.tokens: 12
block1.varies: values
block1.values: 5000
block2.name: Instructions
block2.tokens: 3000
block3.name: Handbook
block3.tokens: 5000
block3.breakpoint: on
block4.name: Question
block4.tokens: 200
block4.varies: call
