self: Robbie
target_nouns: [robot, burglar]
targets: [Anna, Ben, Chloe]
areas: [living room, kitchen, bedroom, bathroom, hallway, garage, home office, dining room]
objects: [couch, coffee table, dining table, refrigerator, bookshelf, television, bed, front door, washing machine, floor lamp, armchair, {name: ficus, aliases: [plant]}]
