self: Docent
target_nouns: [visitor, guard, thief]
targets: [Ingrid, Mr Fox, Tomás, Zoë]
areas: [Egyptian Gallery, Hall of Mammals, Impressionist Wing, sculpture garden, gift shop, café, cloakroom, atrium, Room 101, vault]
objects: [Rosetta Stone, T. rex skeleton, blue whale, ticket desk, sarcophagus, marble statue, bronze statue, bench, fountain, grand staircase]
