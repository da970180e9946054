self: Atlas
target_nouns: [driver, mechanic, bus]
targets: [Wen, Carla, Big Mike, Bus 12]
areas: [wash bay, workshop, paint booth, dispatch office, north lot, south lot, break room, parts store, lane 1, lane 2]
objects: [diesel pump, hydraulic lift, tire rack, air compressor, security gate, coffee machine, workbench, dumpster, time clock, fire hydrant]
