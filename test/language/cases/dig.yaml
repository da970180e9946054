self: Trowel
target_nouns: [digger, volunteer, tourist]
targets: [Professor Adeyemi, Sofia, Jun, Marek]
areas: [trench A, trench B, finds tent, amphitheatre, temple, olive grove, bath house, forum, visitor path]
objects: [marble column, spoil heap, wheelbarrow, generator, stone altar, mosaic, water tap, jeep, ticket booth, Roman arch]
