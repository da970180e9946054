self: Astro
target_nouns: [astronaut, rover, crew member]
targets: [Commander Vance, Ilya, Curie, Sojourner II]
areas: [airlock, hab module, lab module, hydroponics bay, Gale Crater, landing pad, cargo hold, med bay, dune field]
objects: [solar array, comms dish, reactor, lander, oxygen tank, fuel tank, drill rig, flag, weather mast]
