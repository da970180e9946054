self: Mole
target_nouns: [miner, loader, truck]
targets: [Hauler 3, Hauler 12, Big Bertha, Jess, Supervisor Nkosi]
areas: [main shaft, east drift, west drift, refuge chamber, pump station, Level 900, ore pass, workshop, decline, explosives magazine]
objects: [crusher, ventilation fan, cage, lamp rack, substation, stockpile, portal, water tank, conveyor]
