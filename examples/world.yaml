self: Rover
target_nouns: [robot]
targets: [Ada]
areas: [kitchen, hallway]
objects: [desk, couch]
