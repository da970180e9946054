self: Aurora
target_nouns: [reader, librarian, patron]
targets: [Mr Abara, Wendy, Jo]
areas: [children's section, reading room, archives, computer lab, study room 2, study room 5, periodicals, foyer, Rare Books Room]
objects: [circulation desk, book drop, card catalogue, globe, spiral staircase, microfilm reader, book cart, armchair, printer]
