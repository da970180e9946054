self: Kuka
target_nouns: [operator, technician, cart]
targets: [Ravi, Elena, Mr Tanaka, Tugger 6]
areas: [paint shop, assembly line, tool crib, quality lab, shipping bay, canteen, Cell 4, Cell 9, boiler house, locker room]
objects: [lathe, hydraulic press, welding station, eyewash station, time clock, scrap bin, overhead crane, workbench, compressor]
