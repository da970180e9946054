self: {name: Rosie, aliases: [robo]}
target_nouns: [cat, dog, pet, kid]
targets: [Grandma, Max, Luna, Theo]
areas: [kitchen, living room, master bedroom, guest bedroom, garage, garden, attic, hallway, laundry room, stairs]
objects: [couch, TV, fridge, stove, coffee table, bookshelf, front door, back door, washing machine, fireplace, bed, rug, sink]
