self: Usher
target_nouns: [actor, stagehand, patron]
targets: [Ophelia, Mr Finch, Dmitri, Joy]
areas: [stage, orchestra pit, foyer, dressing room 1, dressing room 2, balcony, box office, green room, east stairwell, west stairwell, restroom]
objects: [grand piano, lighting desk, sound desk, ladder, costume rack, {name: trapdoor, aliases: [trap]}, fire extinguisher, sofa, trash can, vending machine, curtain]
