self: Spot
target_nouns: [worker, labourer, machine, inspector]
targets: [Dave, Priya, Foreman Kowalski, Excavator 1, Excavator 2]
areas: [trench, site office, Block A, Block B, level 2, level 3, materials yard, basement, welfare cabin, exclusion zone]
objects: [tower crane, cement mixer, scaffolding, generator, skip, portable toilet, rebar pile, hoist, north gate, south gate, ladder]
