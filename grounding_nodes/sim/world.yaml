# The simulated room.
self: Rover
target_nouns: [robot]
areas: [kitchen, hallway]
objects: [desk, couch, bookcase, {name: fern, aliases: [plant]}]
